// Chooses a routine for an attention. Neither stores more than a few rows of its scores.
import type {Each} from '../../../core/contract.js';
import {broadcastStrides, sizeOf, stridesOf} from '../../../core/shapes.js';
import {type AttentionAttrs, attentionShapes, type Headed} from '../../../contracts/geometry/attention.js';
import {transposedView} from '../../../contracts/geometry/strided-view.js';
import type {AttentionInputs} from '../../../contracts/transformer.js';
import type {Target} from '../../../codegen/target.js';
import type {Launcher, Operand} from '../launch.js';
import type {AttentionArguments, Heads} from './attention-layout.js';
import {emitPanels, workspaceRows} from './attention-panels.js';
import {emitQueries} from './attention-rows.js';
import {panelWidth} from './packing.js';
import {roundUp} from './parts.js';
import {stridedCopy} from './strided-copy.js';
import {targetForColumns, widest} from './widths.js';

/** Up to this many queries would leave most lanes of a panel idle. */
const FEW_QUERIES = 3;

/** A window that hides nothing. */
const NO_WINDOW = 2 ** 30;

function biasArguments(start: Operand): NonNullable<AttentionArguments['bias']> {
  const [batch, head, queryStride, keyStride] = broadcastStrides(start.shape, 4);
  return {start, strides: [batch, head], queryStride, keyStride};
}

/** A copy of a bias in which neighbouring queries lie side by side, in rows that a whole panel can be read from. */
function alongQueries(launcher: Launcher, bias: Operand, width: number): AttentionArguments['bias'] {
  const from = transposedView([1, 1, ...bias.shape].slice(-4), [0, 1, 3, 2]);
  const shape = from.shape.with(3, roundUp(from.shape[3], width));
  const start = launcher.scratch(sizeOf(shape));
  stridedCopy(launcher, bias, from, start, {...from, strides: stridesOf(shape)});
  const [batch, head, keyStride] = broadcastStrides(shape, 4);
  return {start, strides: [batch, head], queryStride: 1, keyStride};
}

export function attend(
  launcher: Launcher,
  inputs: Each<AttentionInputs, Operand>,
  attrs: AttentionAttrs,
  output: Operand,
): void {
  const {views, scores} = attentionShapes(inputs, attrs);
  const [batch, heads, queries, keys] = scores;
  const [size, valueSize] = [views.query.shape[3], views.value.shape[3]];
  const {scale, causalOffset, window = NO_WINDOW} = attrs;
  const headsOf = (name: Headed): Heads => ({
    start: {...inputs, output}[name],
    strides: views[name].strides.slice(0, 2),
  });
  const bias = inputs.bias && biasArguments(inputs.bias);
  const args = {
    query: headsOf('query'),
    key: headsOf('key'),
    value: headsOf('value'),
    output: headsOf('output'),
    bias,
    scale: {float: scale},
    groupSize: heads / views.key.shape[1],
    queries,
    keys,
    causal:
      causalOffset === undefined ? undefined : {offset: causalOffset, window: Math.min(window, NO_WINDOW)},
  };
  const variant = {
    size,
    valueSize,
    pitches: Object.values(views).map(({strides}) => strides[2]),
    splatsBias: false,
    allowsBlindQueries: attrs.allowsBlindQueries || keys === 0,
  };
  const costOf = (count: number): number => batch * heads * count * keys * (size + valueSize + 16);

  const fills = (lanes: number): boolean => size % lanes === 0 && valueSize % lanes === 0;
  const narrow = widest(launcher.target, fills);
  if (queries <= FEW_QUERIES && fills(narrow.lanes)) {
    const grid = [batch, heads, queries];
    return launcher.launch(
      emitQueries,
      {...variant, splatsBias: bias?.keyStride === 0},
      {...args, grid, firstQuery: 0},
      {target: narrow, tasks: sizeOf(grid), cost: 3 * costOf(queries), workspace: keys + narrow.lanes},
    );
  }

  const whole = panelWidth(launcher.target);
  variant.splatsBias = bias?.queryStride === 0;
  if (inputs.bias && !variant.splatsBias) args.bias = alongQueries(launcher, inputs.bias, whole);
  const launchPanels = (target: Target, firstQuery: number, count: number): void => {
    const width = panelWidth(target);
    const grid = [batch, heads, Math.ceil(count / width)];
    launcher.launch(
      emitPanels,
      variant,
      {...args, grid, firstQuery},
      {target, tasks: sizeOf(grid), cost: costOf(count), workspace: width * workspaceRows(variant)},
    );
  };
  // The queries that fill no panel get a narrower one, where the target has such.
  const rest = launcher.target.narrower ? queries % whole : 0;
  launchPanels(launcher.target, 0, queries - rest);
  // Code for any shape comes in fewer widths, each of which takes long to generate.
  const width = launcher.specializes ? rest : roundUp(rest, whole / 2);
  if (rest > 0)
    launchPanels(
      width > whole - launcher.target.lanes
        ? launcher.target
        : targetForColumns(launcher.target, width, Infinity),
      queries - rest,
      rest,
    );
}
