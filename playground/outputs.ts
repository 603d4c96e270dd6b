// Shows a model's outputs: a picture where one looks like a picture, and otherwise its largest values.
import {showSpec} from '../src/cli/report.js';
import {bars, canvasOf, element, note, seriesColour} from './elements.js';
import type {Output} from './jobs.js';

const MAX_OUTPUTS = 12;
const MAX_BARS = 5;
/** The shortest side of an output that is drawn. */
const MIN_SIDE = 8;

/** What helps to read the outputs. */
export interface Reading {
  labels?: string[];
  picture?: ImageData;
  /** That of the input that took the picture, and what its pixels were scaled to. */
  pictureShape?: number[];
  range?: number[];
}

type Numbers = Exclude<Output['values'], string[]>;

function show(value: number): string {
  return `${Number.isInteger(value) ? value : Number(value.toPrecision(3))}`.replace('-', '−');
}

export function showRange(range: number[]): string {
  return range.map(show).join(' to ');
}

function rangeOf(values: Iterable<number>): number[] {
  let [low, high] = [Infinity, -Infinity];
  for (const value of values) [low, high] = [Math.min(low, value), Math.max(high, value)];
  return [low, high];
}

/** Channels come first where they are few there, and not at the end. */
function layoutOf(shape: number[]): {height: number; width: number; channels: number; isPlanar: boolean} {
  const [first, second, last] = shape.slice(-3);
  const isPlanar = first <= 4 && last > 4;
  return isPlanar
    ? {channels: first, height: second, width: last, isPlanar}
    : {height: first, width: second, channels: last, isPlanar};
}

/** The usual range of pixels that some values fit, with a little to spare. Stretching their own would change the colours. */
function pixelRange([low, high]: number[], given?: number[]): number[] {
  const fits = ([from, to]: number[]): boolean =>
    low >= from - (to - from) / 4 && high <= to + (to - from) / 4;
  return [...(given && given[0] < 0 ? [given] : []), [0, 1], [-1, 1], [0, 255]].find(fits) ?? [low, high];
}

/** Three channels are colours. Of two, a pixel shows the second, and of any other number its largest. */
function picture(shape: number[], values: Numbers, reading: Reading): HTMLElement[] {
  const {height, width, channels, isPlanar} = layoutOf(shape);
  const own = rangeOf(values);
  const [low, high] =
    channels === 3
      ? pixelRange(own, reading.range)
      : channels < 3 && own[0] >= 0 && own[1] <= 1
        ? [0, 1]
        : own;
  const image = new ImageData(width, height);
  for (let pixel = 0; pixel < width * height; pixel++) {
    const all = Array.from(
      {length: channels},
      (_, at) => values[isPlanar ? at * width * height + pixel : pixel * channels + at],
    );
    const levels = channels === 3 ? all : Array<number>(3).fill(channels === 2 ? all[1] : rangeOf(all)[1]);
    image.data.set([...levels.map((level) => (255 * (level - low)) / (high - low || 1)), 255], 4 * pixel);
  }
  // The picture was stretched to fit the input, which is undone here.
  const [fed, photo] = [reading.pictureShape && layoutOf(reading.pictureShape), reading.picture];
  const stretch = fed && photo ? photo.width / photo.height / (fed.width / fed.height) : 1;
  const what =
    ['Each value', 'The second channel', 'Red, green and blue'][channels - 1] ??
    `The largest of each pixel’s ${channels} channels`;
  return [
    canvasOf(image, 'The output as a picture', (stretch * width) / height),
    note(`${what}, from dark at ${show(low)} to bright at ${show(high)}.`),
  ];
}

function positionOf(index: number, shape: number[]): number[] {
  return shape.map(
    (length, axis) => Math.floor(index / shape.slice(axis + 1).reduce((a, b) => a * b, 1)) % length,
  );
}

function largestValues(shape: number[], values: Numbers, {labels}: Reading): HTMLElement[] {
  const best: number[] = [];
  let total = 0;
  for (const [index, value] of values.entries()) {
    total += value;
    if (best.length === MAX_BARS && !(value > values[best[MAX_BARS - 1]])) continue;
    best.push(index);
    best.sort((a, b) => values[b] - values[a]).splice(MAX_BARS);
  }
  const range = rangeOf(values);
  const areChances =
    values instanceof Float32Array && values.length > 1 && range[0] >= 0 && Math.abs(total - 1) < 1e-3;
  const isLabelled = labels?.length === values.length;
  const rows = best.map((index) => ({
    label: isLabelled ? labels[index] : `[${positionOf(index, shape)}]`,
    size: values[index],
    text: areChances ? `${(100 * values[index]).toFixed(1)}%` : show(values[index]),
    colour: seriesColour(1),
  }));
  const which =
    values.length > MAX_BARS
      ? `The ${MAX_BARS} largest of ${values.length.toLocaleString('en-US')} values`
      : 'Each value';
  const meaning = areChances
    ? 'They add up to 1, and are shown as chances.'
    : `They are raw numbers, from ${showRange(range)}.`;
  return [
    bars(rows),
    note(
      `${which}, beside ${isLabelled ? 'the label from metadata.json' : 'the position in the output'}. ${meaning}`,
    ),
  ];
}

function contentsOf({shape, values}: Output, reading: Reading): HTMLElement[] {
  if (Array.isArray(values) || values.length === 0)
    return [note(JSON.stringify([...values.slice(0, MAX_BARS)]))];
  const {height, width} = layoutOf(shape);
  return (shape.length === 4 && Math.min(height, width) >= MIN_SIDE ? picture : largestValues)(
    shape,
    values,
    reading,
  );
}

export function outputCards(outputs: Output[], reading: Reading): HTMLElement {
  const cards = outputs
    .slice(0, MAX_OUTPUTS)
    .map((output) =>
      element('div', element('code', output.name), note(showSpec(output)), contentsOf(output, reading)),
    );
  return element(
    'div.outputs',
    cards,
    outputs.length > MAX_OUTPUTS && note(`and ${outputs.length - MAX_OUTPUTS} more`),
  );
}
