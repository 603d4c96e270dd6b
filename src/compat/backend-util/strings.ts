import {decodeText, encodeText} from '../../core/dtypes.js';

/** Strings as backends store them, as text. */
export function fromUint8ToStringArray(vals: Uint8Array[]): string[] {
  return vals.map(decodeText);
}

/** Text as backends store it. */
export function fromStringArrayToUint8(strings: string[]): Uint8Array[] {
  return strings.map(encodeText);
}
