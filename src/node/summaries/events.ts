// TensorBoard's files: `Event` protocol buffers, each framed as a TFRecord.
import type * as pbf from 'pbf';
import {dependency} from '../dependency.js';

type Write = (message: pbf.PbfWriter) => void;

function encode(write: Write): Uint8Array {
  const message = new (dependency<typeof pbf>('pbf').PbfWriter)();
  write(message);
  return message.finish();
}

function maskedChecksum(bytes: Uint8Array): Buffer {
  const sum = dependency<{buf(bytes: Uint8Array): number}>('crc-32/crc32c').buf(bytes);
  const masked = Buffer.alloc(4);
  masked.writeUInt32LE((((sum >>> 15) | (sum << 17)) + 0xa282ead8) >>> 0);
  return masked;
}

function record(write: Write): Buffer {
  const event = encode((message) => {
    message.writeDoubleField(1, Date.now() / 1000);
    write(message);
  });
  const length = Buffer.alloc(8);
  length.writeUInt32LE(event.length);
  return Buffer.concat([length, maskedChecksum(length), event, maskedChecksum(event)]);
}

/** The record that starts a file. */
export function versionRecord(): Buffer {
  return record((event) => event.writeStringField(3, 'brain.Event:2'));
}

/** A record of one value, which `scalarValue` or `histogramValue` writes. */
export function summaryRecord(
  tag: string,
  step: number,
  description: string | undefined,
  write: Write,
): Buffer {
  const value = encode((message) => {
    message.writeStringField(1, tag);
    write(message);
    if (description)
      message.writeBytesField(
        9,
        encode((metadata) => metadata.writeStringField(3, description)),
      );
  });
  return record((event) => {
    event.writeVarintField(2, step);
    event.writeBytesField(
      5,
      encode((summary) => summary.writeBytesField(1, value)),
    );
  });
}

export function scalarValue(number: number): Write {
  return (value) => value.writeFloatField(2, number);
}

/** Counts the finite values in buckets of equal width. */
export function histogramValue(values: ArrayLike<number>, buckets: number): Write {
  const finite = Float64Array.from(values).filter(Number.isFinite);
  let [least, most, sum, squares] = [finite[0] ?? 0, finite[0] ?? 0, 0, 0];
  for (const each of finite) {
    least = Math.min(least, each);
    most = Math.max(most, each);
    sum += each;
    squares += each * each;
  }
  const counts = new Array<number>(most > least ? buckets : 1).fill(0);
  const width = (most - least) / counts.length;
  for (const each of finite) counts[Math.min(Math.floor((each - least) / (width || 1)), counts.length - 1)]++;
  const histogram = encode((message) => {
    [least, most, finite.length, sum, squares].forEach((number, index) =>
      message.writeDoubleField(index + 1, number),
    );
    message.writePackedDouble(
      6,
      counts.map((_, index) => least + width * (index + 1)),
    );
    message.writePackedDouble(7, counts);
  });
  return (value) => value.writeBytesField(5, histogram);
}
