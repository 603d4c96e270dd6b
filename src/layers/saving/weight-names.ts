// Finds each weight of a model among those of a file, whichever library named them.
import {fail} from '../../core/errors.js';
import {scoped} from '../../core/scopes.js';
import {sameShape} from '../../core/shapes.js';
import type {Tensor} from '../../core/tensor.js';
import type {Layer} from '../engine/layer.js';
import {heldLayers, kerasVersionOf, layersWithin, sublayersOf} from '../engine/sublayers.js';
import {show} from '../engine/types.js';
import type {LayerVariable} from '../engine/variable.js';

/** For each weight, the names of the nested models that it lies in. */
function scopesOf(root: Layer): Map<LayerVariable, string[]> {
  const scopes = new Map<LayerVariable, string[]>();
  const queue: [Layer, string[]][] = [[root, []]];
  for (const [layer, scope] of queue) {
    for (const weight of layer.ownWeights) if (!scopes.has(weight)) scopes.set(weight, scope);
    for (const inner of layer.innerLayers)
      queue.push([inner, 'graph' in inner ? [...scope, inner.name] : scope]);
  }
  return scopes;
}

/**
 * The weights of the layers that custom layers hold in fields, each with the way to it. The names of those layers
 * are in no config, and so differ each time that the model is made.
 */
function heldPaths(layer: Layer, path: string[], isHeld = false): [LayerVariable, string][] {
  const own = isHeld ? layer.ownWeights : [];
  return [
    ...own.map((weight): [LayerVariable, string] => [
      weight,
      [...path, weight.originalName.split('/').at(-1)].join('/'),
    ]),
    ...layer.innerLayers.flatMap((inner, index) =>
      heldPaths(inner, [...path, 'graph' in layer && !isHeld ? inner.name : `${index}`], isHeld),
    ),
    ...[...heldLayers(layer)].flatMap(([held, keys]) => heldPaths(held, [...path, ...keys], true)),
  ];
}

/** A layer's weights in the order in which an `.h5` file lists them. */
export function inKerasOrder(layer: Layer): LayerVariable[] {
  const within = (one: Layer): LayerVariable[] => [
    ...one.ownWeightsAsInKeras,
    ...sublayersOf(one).flatMap(within),
  ];
  const all = within(layer);
  return [...new Set([...all.filter(({trainable}) => trainable && layer.trainable), ...all])];
}

/** The name under which each weight is saved: its own or, where two share that, the path to it, numbered if need be. */
export function savedNames(root: Layer): Map<LayerVariable, string> {
  const scopes = scopesOf(root);
  const counts = new Map<string, number>();
  for (const {originalName} of scopes.keys()) counts.set(originalName, (counts.get(originalName) ?? 0) + 1);
  const paths = new Map<LayerVariable, string>();
  for (const [weight, scope] of scopes)
    paths.set(
      weight,
      [...(counts.get(weight.originalName) === 1 ? [] : scope), weight.originalName].join('/'),
    );
  for (const [weight, path] of heldPaths(root, [])) if (!paths.has(weight)) paths.set(weight, path);
  const uses = new Map<string, number>();
  return new Map(
    [...paths].map(([weight, path]) => {
      const count = uses.get(path) ?? 0;
      uses.set(path, count + 1);
      return [weight, count === 0 ? path : `${path}_${count}`];
    }),
  );
}

/** Keras 2 ends a name with `:0`, and Keras 3 calls a depthwise kernel just `kernel`. */
function partsOf(name: string): string[] {
  return name
    .replace(/:\d+$/, '')
    .replace(/depthwise_kernel$/, 'kernel')
    .split('/');
}

function holdsInOrder(parts: string[], wanted: string[]): boolean {
  let found = 0;
  for (const part of parts) if (part === wanted[found]) found++;
  return found === wanted.length;
}

/** The parts that a weight's name in a file must hold, in order. Each pattern is looser than the last. */
const PATTERNS: ((own: string[], scope: string[]) => string[])[] = [
  (own, scope) => [...scope, ...own],
  (own) => own,
  // Keras may leave out the name of a wrapper, or the direction of the layer in it.
  (own) => own.slice(own.length > 2 ? 1 : 0),
  (own) => own.map((part) => part.replace(/^backward_/, '')),
];

/** The name in a file of each weight that has one. Keras adds the names of models and cells to those used here. */
export function findNames(root: Layer, names: string[]): Map<LayerVariable, string> {
  const left = new Set(names);
  const found = new Map<LayerVariable, string>();
  for (const [weight, name] of savedNames(root)) if (left.delete(name)) found.set(weight, name);
  const candidates = [...left].map((name) => ({name, parts: partsOf(name)}));
  const fitting = (wanted: string[]): string[] =>
    candidates.flatMap(({name, parts}) =>
      parts.at(-1) === wanted.at(-1) && left.has(name) && holdsInOrder(parts, wanted) ? [name] : [],
    );
  // The most deeply nested choose first, since their names also fit the patterns of those around them.
  const weights = [...scopesOf(root)].sort(([, a], [, b]) => b.length - a.length);
  const choose = (pick: (own: string[], scope: string[]) => string[]): void => {
    for (const [weight, scope] of weights) {
      const [name, ...others] = found.has(weight) ? [] : pick(partsOf(weight.originalName), scope);
      if (others.length === 0 && left.delete(name)) found.set(weight, name);
    }
  };
  for (const pattern of PATTERNS) choose((own, scope) => fitting(pattern(own, scope)));
  // Keras does not number the cells of a stack, but lists them in order.
  choose((own) => (/^RNNCell_/.test(own[1]) ? fitting([own[0], ...own.slice(2)]).slice(0, 1) : []));
  // Keras 2 gives the weights of a Normalization no prefix.
  choose((own) => own.filter((part) => /^(mean|variance|count)$/.test(part)));
  for (const layer of left.size > 0 ? root.innerLayers : []) {
    // Some converters name a weight by its place in its layer.
    layer.weights.forEach((weight, index) => {
      const name = [weight.originalName.replace(/[^/]*$/, `${index}`), `${layer.name}/${index}`].find((one) =>
        left.has(one),
      );
      if (name && !found.has(weight) && left.delete(name)) found.set(weight, name);
    });
    // The layers in a custom layer's fields have other names than they had in Python, but the same order.
    if (!layersWithin(layer).some((inner) => heldLayers(inner).size > 0)) continue;
    const missing = inKerasOrder(layer).filter((weight) => !found.has(weight));
    // The weights of a model that Python's constructor built lack the layer's name, but follow those that have it.
    const named = [...left].filter((name) => partsOf(name).includes(layer.name));
    const run = [...left].slice([...left].indexOf(named[0])).slice(0, missing.length);
    const spare = named.length === missing.length ? named : run;
    if (named.length === 0 || spare.length < missing.length || named.some((name) => !spare.includes(name)))
      continue;
    missing.forEach((weight, index) => left.delete(spare[index]) && found.set(weight, spare[index]));
  }
  // A layer that nested models share is read once for each of them, but stored once.
  for (const [weight] of weights) {
    if (found.has(weight)) continue;
    const twin = [...found].find(([{originalName}]) => originalName === weight.originalName);
    const isOnlyOne =
      twin && names.filter((name) => holdsInOrder(partsOf(name), partsOf(weight.originalName))).length === 1;
    if (isOnlyOne) found.set(weight, twin[1]);
  }
  return found;
}

/**
 * Keras takes weights in order, whatever their names. A converter lists them in the order of the layers or of their
 * names, so the shapes must tell which, or else the starts of the names.
 */
function namesByOrder(
  root: Layer,
  values: Record<string, {shape: number[]}>,
): Map<LayerVariable, string> | undefined {
  const names = Object.keys(values);
  const {innerLayers: layers} = root;
  const [first, second] = [layers, layers.toSorted((a, b) => (a.name < b.name ? -1 : 1))]
    .map((order) => order.flatMap((layer) => inKerasOrder(layer).map((weight) => ({layer, weight}))))
    .filter(
      (order) =>
        order.length === names.length &&
        order.every(({weight}, at) => sameShape(values[names[at]].shape, weight.shape)),
    )
    .map((order) => ({order, score: order.filter(({layer}, at) => names[at].includes(layer.name)).length}))
    .sort((a, b) => b.score - a.score);
  const isClear =
    first &&
    (first.score !== second?.score ||
      first.order.every(({weight}, at) => weight === second.order[at].weight));
  return isClear ? new Map(first.order.map(({weight}, at) => [weight, names[at]])) : undefined;
}

function listed(names: string[]): string {
  return (
    names
      .slice(0, 5)
      .map((name) => `'${name}'`)
      .join(', ') + (names.length > 5 ? ` and ${names.length - 5} more` : '')
  );
}

/** The weights in custom layers' fields of which a file has none, as TensorFlow.js saves none. */
function unsavedWeights(root: Layer, names: Map<LayerVariable, string>): Set<LayerVariable> {
  const declared = scopesOf(root);
  const held = root.weights.filter((weight) => !declared.has(weight));
  const isFromKeras = layersWithin(root).some((layer) => heldLayers(layer).size > 0 && kerasVersionOf(layer));
  return new Set(isFromKeras || held.some((weight) => names.has(weight)) ? [] : held);
}

export function matchWeights<T extends {shape: number[]}>(
  root: Layer,
  values: Record<string, T>,
  strict: boolean,
): Map<LayerVariable, T> {
  const named = findNames(root, Object.keys(values));
  const isLost = strict && kerasVersionOf(root) && root.weights.some((weight) => !named.has(weight));
  const names = (isLost && namesByOrder(root, values)) || named;
  const used = new Set(names.values());
  const unsaved = unsavedWeights(root, names);
  const missing = root.weights
    .filter((weight) => !names.has(weight) && !unsaved.has(weight))
    .map(({originalName}) => originalName);
  const stray = Object.keys(values).filter((name) => !used.has(name));
  if (strict && missing.length + stray.length > 0) {
    const problems = [
      missing.length > 0 && `there are no values for ${listed(missing)}`,
      stray.length > 0 && `the model has no weight ${listed(stray)}`,
    ];
    fail(`The weights do not match the model: ${problems.filter(Boolean).join(', and ')}.`);
  }
  if (strict && unsaved.size > 0) {
    const kept = listed([...unsaved].map(({originalName}) => originalName));
    console.warn(
      `No values are stored for the layers inside custom layers, so ${kept} stay as they were made.`,
    );
  }
  return new Map([...names].map(([weight, name]) => [weight, values[name]]));
}

/** Sets weights to exactly these values, whatever their constraints. If one does not fit, none is set. */
export function assignWeights(values: Map<LayerVariable, Tensor>): void {
  for (const [{originalName, shape}, value] of values) {
    if (!sameShape(shape, value.shape))
      fail(
        `The weight '${originalName}' has shape ${show(shape)}, but its values have ${show(value.shape)}.`,
      );
  }
  for (const [weight, value] of values) scoped(() => weight.read().assign(value.cast(weight.dtype)));
}
