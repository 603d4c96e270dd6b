// The panels of figures, structure, times and bundle.
import {countEach, showBytes, showSpec, showTime} from '../src/cli/report.js';
import {bars, element, fill, note, seriesColour} from './elements.js';
import type {Description, Timing} from './jobs.js';

export interface Bundle {
  bytes: number;
  gzipped: number;
  parts: Record<string, {gzipped: number}>;
  /** Set for the size of one that runs any model of the kind. */
  isBound?: boolean;
}

export function showFigures(model: Description, times: Record<string, Timing>, bundle?: Bundle): void {
  const [fastest] = Object.entries(times)
    .flatMap(([backend, {median}]) => (median === undefined ? [] : [{backend, median}]))
    .sort((a, b) => a.median - b.median);
  const figures = [
    [fastest && showTime(fastest.median), fastest ? `each run, on ${fastest.backend}` : 'each run'],
    [bundle && `${bundle.isBound ? '≤ ' : ''}${showBytes(bundle.gzipped)}`, 'bundle, gzipped'],
    [model.parameters.toLocaleString('en-US'), 'parameters'],
    [showBytes(model.bytes), 'weights'],
  ];
  fill(
    'figures',
    figures.map(([value, label]) => element('div', element('strong', value ?? '…'), element('small', label))),
  );
}

export function showStructure({inputs, ops, unsupportedOps, format}: Description): void {
  const counted = countEach(ops.filter((op) => op !== 'Const' && op !== 'Placeholder'));
  const chip = ([op, count]: [string, number]): HTMLElement =>
    element(
      unsupportedOps.includes(op) ? 'span.unsupported' : 'span',
      `${op} `,
      element('small', `×${count}`),
    );
  fill(
    'structure',
    inputs.map((input) =>
      element(
        'div',
        element('code', input.name),
        note(
          `${showSpec(input)}, given ${input.takesPicture ? 'the picture, stretched to fit' : 'seeded noise'}`,
        ),
      ),
    ),
    element('div.chips', counted.map(chip)),
    unsupportedOps.length > 0 && note(`Tenon lacks ${unsupportedOps.join(', ')}.`),
    note(`${ops.length} ${format === 'layers' ? 'layers' : `nodes, in the format ${format}`}.`),
  );
}

export function showTimes(times: Record<string, Timing>): void {
  const rows = Object.entries(times).map(([label, {median, firstRun, threads, isSoftware, status}]) => {
    const remarks = [
      firstRun === undefined ? status : `first run ${showTime(firstRun)}`,
      threads && `${threads} thread${threads > 1 ? 's' : ''}`,
      isSoftware && 'no GPU, so it runs in software',
    ];
    return {label, size: median, text: showTime(median ?? 0), remark: remarks.filter(Boolean).join(' · ')};
  });
  fill('times', rows.length > 0 ? bars(rows) : note('Choose a backend.'));
}

/** A path as one word of a POSIX shell's command, which no program takes for an option. */
function quote(path: string): string {
  const safe = path.replace(/^-/, './-');
  return /^[\w./-]+$/.test(safe) ? safe : `'${safe.replaceAll("'", `'\\''`)}'`;
}

/** Takes the bundle, or why there is none. */
export function showBundle(bundle: Bundle | string, path: string): void {
  const command = element('code', `npx tenon bundle --model ${quote(path)}`);
  if (typeof bundle === 'string') return fill('bundle', note(bundle), command);
  const {gzipped, bytes, parts, isBound} = bundle;
  const rows = Object.entries(parts)
    .map(([label, {gzipped: size}]) => ({label, size, text: showBytes(size), colour: seriesColour(2)}))
    .filter(({size}) => size >= gzipped / 100)
    .sort((a, b) => b.size - a.size);
  fill(
    'bundle',
    isBound
      ? note(
          `This copy of the playground has no bundler behind it. With every op, a bundle for wasm is ${showBytes(gzipped)} gzipped. This command makes one with only this model’s:`,
        )
      : [
          note(
            `All that runs this model on wasm, but its weights: ${showBytes(bytes)}, or ${showBytes(gzipped)} gzipped.`,
          ),
          bars(rows),
        ],
    command,
  );
}
