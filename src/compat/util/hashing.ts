import {fingerprint} from '../../core/fingerprint.js';

type Operand = Long | number | string;

function big(value: Operand): bigint {
  return value instanceof Long ? value.toBigInt() : BigInt(value);
}

/** An unsigned 64-bit integer, with the fields and the arithmetic of the `long` package that hashes are used with. */
export class Long {
  readonly low: number;
  readonly high: number;
  readonly unsigned = true;

  constructor(value: bigint) {
    this.low = Number(BigInt.asIntN(32, value));
    this.high = Number(BigInt.asIntN(32, value >> 32n));
  }

  toBigInt(): bigint {
    return (BigInt(this.high >>> 0) << 32n) + BigInt(this.low >>> 0);
  }

  toNumber(): number {
    return Number(this.toBigInt());
  }

  toString(radix = 10): string {
    return this.toBigInt().toString(radix);
  }

  getLowBits(): number {
    return this.low;
  }

  getLowBitsUnsigned(): number {
    return this.low >>> 0;
  }

  equals(other: Operand): boolean {
    return this.toBigInt() === big(other);
  }

  add(other: Operand): Long {
    return new Long(this.toBigInt() + big(other));
  }

  mul(other: Operand): Long {
    return new Long(this.toBigInt() * big(other));
  }

  modulo(other: Operand): Long {
    return new Long(this.toBigInt() % big(other));
  }

  mod(other: Operand): Long {
    return this.modulo(other);
  }

  and(other: Operand): Long {
    return new Long(this.toBigInt() & big(other));
  }

  xor(other: Operand): Long {
    return new Long(this.toBigInt() ^ big(other));
  }

  shru(bits: Operand): Long {
    return new Long(this.toBigInt() >> big(bits));
  }
}

/** The number that hexadecimal digits spell. */
export function hexToLong(hex: string): Long {
  return new Long(BigInt(`0x${hex}`));
}

/** FarmHash's 64-bit fingerprint of the first `len` bytes. */
export function fingerPrint64(s: Uint8Array, len = s.length): Long {
  return new Long(fingerprint(s.subarray(0, len)));
}
