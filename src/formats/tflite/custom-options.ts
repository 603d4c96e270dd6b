import {toReference} from 'flatbuffers/js/flexbuffers.js';
import {fail} from '../../core/errors.js';
import type {Attributes} from './options.js';

/** Gives a function that reads a number or a flag from a custom op's options, which are a FlexBuffers map. */
export function customOptions({
  custom_options: bytes,
}: Attributes): (name: string, otherwise?: number) => number {
  const find = (name: string): number | undefined => {
    try {
      // Its types leave out that a key may be text.
      const value = toReference(bytes.buffer as ArrayBuffer).get(name as never);
      return Number(value.floatValue() ?? value.intValue() ?? value.boolValue() ?? NaN);
    } catch {
      // The library throws for a key that is not there.
      return undefined;
    }
  };
  return (name, otherwise) => {
    const value = find(name) ?? otherwise ?? NaN;
    return Number.isNaN(value) ? fail(`its options have no number '${name}'.`) : value;
  };
}
