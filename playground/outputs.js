// Shows a model's outputs: a picture where one looks like a picture, and otherwise its largest values.
import {showSpec} from '../src/cli/report.js';
import {bars, element, fill, note, seriesColour} from './elements.js';

const MAX_OUTPUTS = 12;
const MAX_BARS = 5;

const show = (value) => `${Number(value.toPrecision(3))}`;

function rangeOf(values) {
  let [low, high] = [Infinity, -Infinity];
  for (const value of values) [low, high] = [Math.min(low, value), Math.max(high, value)];
  return [low, high];
}

/** Three channels are drawn as colours. Of any other number, each pixel shows its largest. */
function picture({shape: [, height, width, channels], values}, [low, high]) {
  const image = new ImageData(width, height);
  for (let pixel = 0; pixel < width * height; pixel++) {
    const own = values.subarray(pixel * channels, (pixel + 1) * channels);
    const levels = channels === 3 ? [...own] : Array(3).fill(channels === 2 ? own[1] : rangeOf(own)[1]);
    image.data.set([...levels.map((level) => (255 * (level - low)) / (high - low || 1)), 255], 4 * pixel);
  }
  const canvas = element('canvas', {width, height, role: 'img', ariaLabel: 'The output as a picture'});
  canvas.getContext('2d').putImageData(image, 0, 0);
  return canvas;
}

function largestValues(values) {
  const best = [];
  values.forEach((value, index) => {
    if (best.length === MAX_BARS && !(value > values[best.at(-1)])) return;
    best.push(index);
    best.sort((a, b) => values[b] - values[a]).splice(MAX_BARS);
  });
  return bars(
    best.map((index) => ({
      label: `at ${index}`,
      size: values[index],
      text: show(values[index]),
      colour: seriesColour(1),
    })),
  );
}

function contentsOf(output) {
  const {shape, dtype, values} = output;
  if (dtype === 'string' || values.length === 0)
    return [note(JSON.stringify([...values.slice(0, MAX_BARS)]))];
  const range = rangeOf(values);
  const isPicture = shape.length === 4 && shape[1] >= 8 && shape[2] >= 8;
  return [
    isPicture ? picture(output, range) : largestValues(values),
    note(`from ${show(range[0])} to ${show(range[1])}`),
  ];
}

export function showOutputs(outputs) {
  const cards = outputs
    .slice(0, MAX_OUTPUTS)
    .map((output) =>
      element('div', element('code', output.name), note(showSpec(output)), contentsOf(output)),
    );
  fill(
    'outputs',
    element('div.outputs', cards),
    outputs.length > MAX_OUTPUTS && note(`and ${outputs.length - MAX_OUTPUTS} more`),
  );
}
