// Matches files to a model's inputs, and makes up noise for the rest.
import {existsSync} from 'node:fs';
import {fail} from '../core/errors.js';
import type {Tensor} from '../core/tensor.js';
import {readInput} from './input-files.js';
import type {OpenModel} from './portable/models.js';
import {noise, wantedBy} from './portable/inputs.js';

export interface FeedOptions {
  input?: string[];
  shape?: string[];
  range?: number[];
}

export interface Feed {
  name: string;
  tensor: Tensor;
  /** Where it was read from. Without one it is noise. */
  file?: string;
}

/** Gives each input its value from a list of `name=value` and `value`. Those with no name fill the gaps in order. */
function assign(inputs: OpenModel['inputs'], given: string[], option: string): (string | undefined)[] {
  const values: (string | undefined)[] = inputs.map(() => undefined);
  const names = inputs.map(({name}) => name).join(', ');
  const unnamed = given.filter((text) => {
    const [, name, value] = /^([^=]+)=(.*)$/s.exec(text) ?? [];
    if (!name || existsSync(text)) return true;
    const index = inputs.findIndex((input) => [input.name, input.alias, `${input.name}:0`].includes(name));
    if (index < 0) fail(`the model has no input '${name}'. Its inputs are: ${names}.`);
    if (values[index] !== undefined) fail(`${option} is given twice for '${name}'.`);
    values[index] = value;
    return false;
  });
  for (const value of unnamed) {
    if (!values.includes(undefined))
      fail(`${option} ${value} is one too many. The model's inputs are: ${names}.`);
    values[values.indexOf(undefined)] = value;
  }
  return values;
}

/** The shape that `--shape` gives each input, if any. */
export function chooseShapes(inputs: OpenModel['inputs'], given: string[] = []): (number[] | undefined)[] {
  return assign(inputs, given, '--shape').map((lengths) => {
    if (lengths && !/^\d+(,\d+)*$/.test(lengths))
      fail(`--shape takes lengths such as 1,224,224,3, but got ${lengths}.`);
    return lengths?.split(',').map(Number);
  });
}

/** A tensor for each of a model's inputs, in order. */
export async function makeFeeds(inputs: OpenModel['inputs'], options: FeedOptions): Promise<Feed[]> {
  const files = assign(inputs, options.input ?? [], '--input');
  const shapes = chooseShapes(inputs, options.shape);
  const feeds: Feed[] = [];
  for (const [index, input] of inputs.entries()) {
    const file = files[index];
    const wanted = wantedBy({...input, shape: shapes[index] ?? input.shape}, options.range);
    feeds.push({
      name: input.name,
      file,
      tensor: file === undefined ? noise(wanted, index + 1) : await readInput(file, wanted),
    });
  }
  return feeds;
}
