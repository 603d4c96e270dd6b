// Reads protocol buffers by a table of their fields. `pbf` trusts every length, so this checks them.
import {PbfReader} from 'pbf';
import {fail} from '../../core/errors.js';

/** `floats` and `doubles` give the bytes of a run of them. A kind in brackets is repeated. */
type Kind = 'int' | 'float' | 'string' | 'bytes' | 'floats' | 'doubles' | (() => Message);

/** The fields that are read, by number. */
export type Message = Record<number, [name: string, kind: Kind | [Kind]] | undefined>;

const VARINT = 0;
const FIXED_64 = 1;
const DELIMITED = 2;
const FIXED_32 = 5;

/** The limit of protobuf's own readers. */
const MAX_DEPTH = 100;

function damaged(cause: string): never {
  return fail(`the file is truncated or damaged: ${cause}.`);
}

function readInteger(reader: PbfReader, end: number): number {
  const {buf, pos} = reader;
  let last = pos;
  while (last < end && (buf as Uint8Array)[last] > 0x7f) last++;
  return last < end && last < pos + 10
    ? reader.readVarint(true)
    : damaged(`the number at byte ${pos} does not end`);
}

/** Where a value that is no varint ends. It moves the reader past any length. */
function endOfValue(reader: PbfReader, wire: number, end: number): number {
  const length =
    wire === DELIMITED
      ? readInteger(reader, end)
      : wire === FIXED_32
        ? 4
        : wire === FIXED_64
          ? 8
          : damaged(`byte ${reader.pos - 1} starts no field`);
  const left = end - reader.pos;
  return length >= 0 && length <= left
    ? reader.pos + length
    : damaged(`the field at byte ${reader.pos} claims ${length} bytes, but ${left} are left`);
}

function readMessage(reader: PbfReader, message: Message, end: number, depth: number): object {
  if (depth > MAX_DEPTH) fail(`the file's graphs or types are nested more than ${MAX_DEPTH} deep.`);
  const result: Record<string, unknown> = {};
  while (reader.pos < end) {
    const tag = readInteger(reader, end);
    if (tag < 8) damaged(`byte ${reader.pos - 1} starts no field`);
    const wire = tag & 7;
    const [name = '', declared] = message[tag >>> 3] ?? [];
    const kind = Array.isArray(declared) ? declared[0] : declared;
    const take = (value: unknown): unknown =>
      kind === declared ? (result[name] = value) : ((result[name] ??= []) as unknown[]).push(value);
    const mismatch = (): never => damaged(`the field '${name}' at byte ${reader.pos} has the wrong type`);
    if (wire === VARINT) {
      const value = readInteger(reader, end);
      if (kind) take(kind === 'int' ? value : mismatch());
      continue;
    }
    const start = reader.pos;
    const stop = endOfValue(reader, wire, end);
    if (!kind) reader.pos = stop;
    else if (
      wire !== DELIMITED &&
      wire !== {float: FIXED_32, floats: FIXED_32, doubles: FIXED_64}[kind as string]
    )
      mismatch();
    else if (typeof kind === 'function') take(readMessage(reader, kind(), stop, depth + 1));
    else if (kind === 'int') while (reader.pos < stop) take(readInteger(reader, stop));
    else if (kind === 'float')
      while (reader.pos < stop) take(stop - reader.pos < 4 ? mismatch() : reader.readFloat());
    else if (kind === 'string') {
      reader.pos = start;
      take(reader.readString());
    } else take((reader.buf as Uint8Array).subarray(reader.pos, (reader.pos = stop)));
  }
  return result;
}

/** The fields of a message in their order: each with all its bytes, and with those after its tag and length. */
export function splitFields(bytes: Uint8Array): {number: number; whole: Uint8Array; content: Uint8Array}[] {
  const reader = new PbfReader(bytes);
  const fields = [];
  for (let start = 0; start < bytes.length; start = reader.pos) {
    const tag = readInteger(reader, bytes.length);
    if ((tag & 7) === VARINT) readInteger(reader, bytes.length);
    const end = (tag & 7) === VARINT ? reader.pos : endOfValue(reader, tag & 7, bytes.length);
    fields.push({
      number: tag >>> 3,
      whole: bytes.subarray(start, end),
      content: bytes.subarray(reader.pos, end),
    });
    reader.pos = end;
  }
  return fields;
}

/** A message as a plain object, which lacks the fields that are not there. Its bytes are views. */
export function decode<T>(bytes: Uint8Array, message: Message): T {
  return readMessage(new PbfReader(bytes), message, bytes.length, 0) as T;
}
