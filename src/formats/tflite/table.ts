// FlatBuffers' tables with their bounds checked, since the library's JavaScript has no verifier.
import {ByteBuffer} from 'flatbuffers';
import {fail} from '../../core/errors.js';

interface ArrayKind<T> {
  new (buffer: ArrayBuffer, offset: number, length: number): T;
  BYTES_PER_ELEMENT: number;
}

/** Offsets may point at the same bytes, so a small file can list without end. This many readings of it are enough. */
const MAX_READINGS = 8;

export class FlatFile extends ByteBuffer {
  private allowance = MAX_READINGS * this.capacity();

  /** A view of some bytes, which must lie in the file. */
  span(start: number, length: number): Uint8Array {
    this.claim(start, length);
    return this.bytes().subarray(start, start + length);
  }

  /** Refuses bytes that are not in the file. */
  check(start: number, length: number): void {
    if (start >= 0 && length >= 0 && start + length <= this.capacity()) return;
    fail(
      `the file is truncated or corrupt: it has ${this.capacity()} bytes, but refers to ${length} from ${start} on.`,
    );
  }

  /** Checks bytes, and counts them as read. */
  claim(start: number, length: number): void {
    this.check(start, length);
    this.allowance -= length;
    if (this.allowance < 0) fail('the file is corrupt: it refers to the same bytes over and over.');
  }

  /** The table that the offset at a position points at. */
  tableAt(position: number): Table {
    this.check(position, 4);
    return new Table(this, this.__indirect(position));
  }
}

/** Fields go by their positions in the schema. One that is not stored has its default, which is 0 unless given. */
export class Table {
  /** How many fields its writer knew of, at least. */
  readonly fieldCount: number;

  constructor(
    private readonly file: FlatFile,
    private readonly position: number,
  ) {
    file.claim(position, 4);
    const layout = position - file.readInt32(position);
    file.check(layout, 4);
    file.check(layout, file.readUint16(layout));
    file.check(position, file.readUint16(layout + 2));
    this.fieldCount = file.readUint16(layout) / 2 - 2;
  }

  /** Where a field of so many bytes is, or 0. */
  private find(field: number, length: number): number {
    const offset = this.file.__offset(this.position, 4 + 2 * field);
    if (offset !== 0) this.file.check(this.position + offset, length);
    return offset && this.position + offset;
  }

  has(field: number): boolean {
    return this.find(field, 1) !== 0;
  }

  byte(field: number, otherwise = 0): number {
    return this.has(field) ? this.file.readInt8(this.find(field, 1)) : otherwise;
  }

  int(field: number, otherwise = 0): number {
    return this.has(field) ? this.file.readInt32(this.find(field, 4)) : otherwise;
  }

  long(field: number): number {
    return this.has(field) ? Number(this.file.readInt64(this.find(field, 8))) : 0;
  }

  float(field: number): number {
    return this.has(field) ? this.file.readFloat32(this.find(field, 4)) : 0;
  }

  table(field: number): Table | undefined {
    return this.has(field) ? this.file.tableAt(this.find(field, 4)) : undefined;
  }

  /** The start and the length of a list. */
  private extent(field: number): [number, number] {
    const at = this.find(field, 4);
    if (at === 0) return [0, 0];
    this.file.check(this.file.__indirect(at), 4);
    return [this.file.__vector(at), this.file.__vector_len(at) >>> 0];
  }

  /** A list of numbers. It is a view of the file, if it is aligned. */
  vector<T>(field: number, kind: ArrayKind<T>): T {
    const [start, length] = this.extent(field);
    const bytes = this.file.span(start, length * kind.BYTES_PER_ELEMENT);
    const {buffer, byteOffset} = bytes.byteOffset % kind.BYTES_PER_ELEMENT === 0 ? bytes : bytes.slice();
    return new kind(buffer as ArrayBuffer, byteOffset, length);
  }

  ints(field: number): number[] {
    return Array.from(this.vector(field, Int32Array));
  }

  longs(field: number): number[] {
    return Array.from(this.vector(field, BigInt64Array), Number);
  }

  text(field: number): string {
    if (!this.has(field)) return '';
    const [start, length] = this.extent(field);
    // It ends with a zero.
    this.file.claim(start, length + 1);
    return this.file.__string(this.find(field, 4)) as string;
  }

  tables(field: number): Table[] {
    const [start, length] = this.extent(field);
    this.file.claim(start, 4 * length);
    return Array.from({length}, (_, index) => this.file.tableAt(start + 4 * index));
  }

  /** Bytes that a large file keeps after its tables, given by a field for their start and the next for their length. */
  appended(field: number): Uint8Array | undefined {
    return this.long(field) > 1 ? this.file.span(this.long(field), this.long(field + 1)) : undefined;
  }
}
