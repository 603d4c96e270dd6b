import type {TypedArray} from '../core/dtypes.js';

type Part = ArrayBuffer | TypedArray | Uint16Array;

/** The bytes of a buffer or a view, with no copy. */
export function bytesOf(part: ArrayBufferLike | ArrayBufferView): Uint8Array {
  return ArrayBuffer.isView(part)
    ? new Uint8Array(part.buffer, part.byteOffset, part.byteLength)
    : new Uint8Array(part);
}

/** Several buffers that read as one, without being copied into one. */
export class CompositeArrayBuffer {
  readonly byteLength: number = 0;
  private readonly parts: Uint8Array[];
  private readonly starts: number[] = [];

  /** A copy of the buffers, end to end. */
  static join(buffers?: ArrayBuffer | ArrayBuffer[]): ArrayBuffer {
    return new CompositeArrayBuffer(buffers).slice();
  }

  constructor(buffers?: Part | Part[]) {
    this.parts = [buffers ?? []].flat().map(bytesOf);
    for (const {length} of this.parts) {
      this.starts.push(this.byteLength);
      this.byteLength += length;
    }
  }

  /** A copy of a range of the bytes. */
  slice(start = 0, end = this.byteLength): ArrayBuffer {
    start = Math.max(0, start || 0);
    const copy = new Uint8Array(Math.max(0, Math.min(end || 0, this.byteLength) - start));
    for (let index = this.partAt(start), filled = 0; filled < copy.length; index++) {
      const from = start + filled - this.starts[index];
      const piece = this.parts[index].subarray(from, from + copy.length - filled);
      copy.set(piece, filled);
      filled += piece.length;
    }
    return copy.buffer;
  }

  /** A range of the bytes, copied only if it spans several buffers. */
  view(start: number, end: number): Uint8Array {
    const index = this.partAt(start);
    const offset = this.starts[index];
    const piece = this.parts[index]?.subarray(start - offset, end - offset);
    return piece?.length === end - start ? piece : new Uint8Array(this.slice(start, end));
  }

  private partAt(position: number): number {
    let low = 0;
    for (let high = this.starts.length; high - low > 1;) {
      const middle = (low + high) >> 1;
      if (this.starts[middle] <= position) low = middle;
      else high = middle;
    }
    return low;
  }
}

/** A copy of the buffers, end to end. */
export function concatenateArrayBuffers(buffers: ArrayBuffer | ArrayBuffer[]): ArrayBuffer {
  return CompositeArrayBuffer.join(buffers);
}
