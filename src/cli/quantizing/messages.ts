// Writes protocol buffers as lists of pieces, so that weights are copied only once.
import {PbfWriter} from 'pbf';
import {splitFields} from '../../formats/onnx/protobuf.js';

export type Pieces = Uint8Array[];

/** A number is a varint. */
export function field(number: number, value: number | string | Pieces): Pieces {
  const writer = new PbfWriter();
  if (typeof value === 'number') writer.writeVarintField(number, value);
  else if (typeof value === 'string') writer.writeStringField(number, value);
  else {
    writer.writeTag(number, 2);
    writer.writeVarint(value.reduce((sum, {length}) => sum + length, 0));
  }
  return [writer.finish(), ...(Array.isArray(value) ? value : [])];
}

/** An edit gives what stands in place of a field, or nothing to keep it. `index` counts the fields of its number. */
export type Edit = (content: Uint8Array, index: number) => Pieces | undefined;

/** A message with the fields of some numbers edited. All others stay byte for byte, also those that Tenon does not read. */
export function edited(message: Uint8Array, edits: Record<number, Edit | undefined>): Pieces {
  const counts: number[] = [];
  return splitFields(message).flatMap(({number, whole, content}) => {
    const edit = edits[number];
    return (edit && edit(content, (counts[number] = (counts[number] ?? -1) + 1))) ?? whole;
  });
}
