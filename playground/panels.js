// The panels of results, but for the outputs.
import {countEach, showBytes, showSpec, showTime} from '../src/cli/report.js';
import {bars, element, fill, note, seriesColour} from './elements.js';

export function showFigures({model, times, bundle}) {
  const [fastest] = Object.entries(times)
    .filter(([, {median}]) => median !== undefined)
    .sort((a, b) => a[1].median - b[1].median);
  const figures = [
    [fastest && showTime(fastest[1].median), fastest ? `each run, on ${fastest[0]}` : 'each run'],
    [bundle?.gzipped && `${bundle.isBound ? '≤ ' : ''}${showBytes(bundle.gzipped)}`, 'bundle, gzipped'],
    [model?.parameters.toLocaleString('en-US'), 'parameters'],
    [model && showBytes(model.bytes), 'weights'],
  ];
  fill(
    'figures',
    ...figures.map(([value, label]) =>
      element('div', element('strong', value ?? '…'), element('small', label)),
    ),
  );
}

export function showStructure({inputs, ops, unsupportedOps, format}) {
  const counted = countEach(ops.filter((op) => op !== 'Const' && op !== 'Placeholder'));
  const chip = ([op, count]) =>
    element(
      unsupportedOps.includes(op) ? 'span.unsupported' : 'span',
      `${op} `,
      element('small', `×${count}`),
    );
  fill(
    'structure',
    ...inputs.map((input) =>
      element(
        'div',
        element('code', input.name),
        note(`${showSpec(input)}, given ${input.takesPicture ? 'the picture' : 'seeded noise'}`),
      ),
    ),
    element('div.chips', counted.map(chip)),
    note(`A ${format} model of ${ops.length} ${format === 'graph' ? 'nodes' : 'layers'}.`),
  );
}

export function showTimes(times) {
  const rows = Object.entries(times).map(([label, {median, firstRun, threads, isSoftware, status}]) => {
    const remarks = [
      median === undefined ? status : `first run ${showTime(firstRun)}`,
      threads && `${threads} thread${threads > 1 ? 's' : ''}`,
      isSoftware && 'no GPU, so it runs in software',
    ];
    return {label, size: median, text: showTime(median ?? 0), remark: remarks.filter(Boolean).join(' · ')};
  });
  fill('times', rows.length > 0 ? bars(rows) : note('Choose a backend.'));
}

/** A column for each step in the order in which they run, coloured by kernel, and then the slowest. */
export function showSteps(backend, steps) {
  if (steps.length === 0) return fill('steps', note('No part of this model was compiled.'));
  const totals = new Map();
  for (const {
    kernels: [kind],
    milliseconds,
  } of steps)
    totals.set(kind, (totals.get(kind) ?? 0) + milliseconds);
  const kinds = [...totals.keys()].sort((a, b) => totals.get(b) - totals.get(a));
  const total = steps.reduce((sum, {milliseconds}) => sum + milliseconds, 0);
  const slowest = steps.toSorted((a, b) => b.milliseconds - a.milliseconds).slice(0, 5);
  const colourOf = ({kernels}) => seriesColour(kinds.indexOf(kernels[0]));
  const labelOf = ({kernels, shape}) => `${kernels.join(' + ')} [${shape}]`;
  const titleOf = (step) => [`${labelOf(step)}: ${showTime(step.milliseconds)}`, ...step.nodes].join('\n');
  const column = (step) =>
    element(
      'div',
      {title: titleOf(step)},
      element('i', {
        style: {
          height: `${(100 * step.milliseconds) / (slowest[0].milliseconds || 1)}%`,
          background: colourOf(step),
        },
      }),
    );
  const groups = [...kinds.slice(0, 5).map((kind) => [kind]), kinds.slice(5)].filter(
    (group) => group.length > 0,
  );
  const key = (group, index) => {
    const share = group.reduce((sum, kind) => sum + totals.get(kind), 0) / (total || 1);
    return element(
      'span',
      element('i', {style: {background: seriesColour(index)}}),
      `${group.length > 1 ? 'others' : group} `,
      element('small', `${Math.round(100 * share)}%`),
    );
  };
  fill(
    'steps',
    note(
      `The ${steps.length} fused steps on ${backend}, in the order in which they run. Point at one to see its nodes.`,
    ),
    element('div.chart', {role: 'img', ariaLabel: 'The time of each step'}, steps.map(column)),
    element('div.legend', groups.map(key)),
    bars(
      slowest.map((step) => ({
        label: step.kernels[0],
        remark: labelOf(step),
        title: titleOf(step),
        size: step.milliseconds,
        text: showTime(step.milliseconds),
        colour: colourOf(step),
      })),
    ),
  );
}

export function showBundle({error, gzipped, bytes, parts, isBound}, fileName) {
  if (error) return fill('bundle', note(error));
  const rows = Object.entries(parts)
    .filter(([, part]) => part.gzipped >= gzipped / 100)
    .sort((a, b) => b[1].gzipped - a[1].gzipped);
  fill(
    'bundle',
    note(
      isBound
        ? `This copy of the playground has no bundler behind it. With every op, a bundle for wasm is ${showBytes(gzipped)} gzipped. This command makes one with only this model's:`
        : `All that runs this model on wasm, but its weights: ${showBytes(bytes)}, or ${showBytes(gzipped)} gzipped.`,
    ),
    !isBound &&
      bars(
        rows.map(([label, part]) => ({
          label,
          size: part.gzipped,
          text: showBytes(part.gzipped),
          colour: seriesColour(2),
        })),
      ),
    element('code', `npx tenon bundle --model ${fileName}`),
  );
}
