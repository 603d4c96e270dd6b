// TensorFlow's strings are bytes, which need not be UTF-8. Here each byte is one character of a JavaScript string.
import {ownerOf} from '../../core/backend.js';
import {decodeText, encodeText} from '../../core/dtypes.js';
import {fail} from '../../core/errors.js';
import {type Tensor, tensorOf} from '../../core/tensor.js';

function fromBytes(bytes: Uint8Array): string {
  return bytes.reduce((text, byte) => text + String.fromCharCode(byte), '');
}

function toBytes(text: string): Uint8Array {
  return Uint8Array.from(text, (byte) => byte.charCodeAt(0));
}

/** The bytes of some text. */
export function encoded(text: string): string {
  return fromBytes(encodeText(text));
}

/** The text of some bytes. */
export function decoded(bytes: string): string {
  return decodeText(toBytes(bytes));
}

export function stringsIn(x: Tensor): string[] {
  if (x.dtype !== 'string') fail(`the input must hold strings, but is ${x.dtype}.`);
  return (ownerOf(x.dataId).readSync(x.dataId) as Uint8Array[]).map(fromBytes);
}

export function stringTensor(strings: string[], shape = [strings.length]): Tensor {
  return tensorOf(strings.map(toBytes), shape, 'string');
}

export function mapStrings(x: Tensor, change: (bytes: string) => string): Tensor {
  return stringTensor(stringsIn(x).map(change), x.shape);
}
