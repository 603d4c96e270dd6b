// Running TensorFlow's ops one by one.
import {BoundedCache} from '../../core/bounded-cache.js';
import type {DataType} from '../../core/dtypes.js';
import {deleteHandle, type Handle, TYPE_CODES, upload} from './handles.js';
import {cApi, type Pointer} from './library/c-api.js';

/** A number is an int. A `type` is one of Tenon's dtypes, or TensorFlow's number for any other. */
export type OpAttribute = string | boolean | number | number[] | {float: number} | {type: DataType | number};
export type OpAttributes = Record<string, OpAttribute | undefined>;

/** How many constants are kept from call to call. */
const KEPT_CONSTANTS = 1024;

// The call that drops a constant may still be using it.
const constants = new BoundedCache<string, Handle>(KEPT_CONSTANTS, temporary);
const temporaries: Handle[] = [];

/** Makes a handle one that `withTemporaries` deletes. */
export function temporary(handle: Handle): Handle {
  temporaries.push(handle);
  return handle;
}

/** Runs a function, which must not call this one, and deletes every handle that it made but did not `detach`. */
export function withTemporaries<T>(action: () => T): T {
  try {
    return action();
  } finally {
    temporaries.splice(0).forEach(deleteHandle);
  }
}

/** A handle of the same values, which the caller owns. */
export function detach(handle: Handle): Handle {
  if (!temporaries.includes(handle)) handle = call('Identity', [handle]);
  return temporaries.splice(temporaries.lastIndexOf(handle), 1)[0];
}

/** A small tensor, such as the axes or the shape that one of TensorFlow's ops takes as an input. */
export function constant(value: number | number[] | number[][], dtype: DataType = 'int32'): Handle {
  const key = `${dtype} ${Object.is(value, -0) ? '-0' : value} ${Array.isArray(value) && Array.isArray(value[0]) ? 2 : typeof value}`;
  return constants.obtain(key, () => {
    const numbers = [value].flat(2);
    const shape = !Array.isArray(value)
      ? []
      : Array.isArray(value[0])
        ? [value.length, value[0].length]
        : [value.length];
    const values =
      dtype === 'bool'
        ? Uint8Array.from(numbers, (each) => Number(each !== 0))
        : (dtype === 'int32' ? Int32Array : Float32Array).from(numbers);
    return upload(values, shape, dtype);
  });
}

function setAttribute(op: Pointer, name: string, value: OpAttribute): void {
  const api = cApi();
  if (typeof value === 'string') api.TFE_OpSetAttrString(op, name, value, Buffer.byteLength(value));
  else if (typeof value === 'boolean') api.TFE_OpSetAttrBool(op, name, value);
  else if (typeof value === 'number') api.TFE_OpSetAttrInt(op, name, value);
  else if (Array.isArray(value))
    api.TFE_OpSetAttrIntList(op, name, BigInt64Array.from(value, BigInt), value.length);
  else if ('float' in value) api.TFE_OpSetAttrFloat(op, name, value.float);
  else api.TFE_OpSetAttrType(op, name, typeof value.type === 'number' ? value.type : TYPE_CODES[value.type]);
}

/** Runs an op with that many outputs, which are temporaries. */
export function callMany(
  name: string,
  inputs: (Handle | Handle[])[],
  attrs: OpAttributes,
  count: number,
): Handle[] {
  const api = cApi();
  const op = api.TFE_NewOp(api.context, name);
  try {
    for (const input of inputs) {
      if (Array.isArray(input)) api.TFE_OpAddInputList(op, BigUint64Array.from(input), input.length);
      else api.TFE_OpAddInput(op, input);
    }
    for (const key in attrs) if (attrs[key] != null) setAttribute(op, key, attrs[key]);
    const outputs = new BigUint64Array(count);
    api.TFE_Execute(op, outputs, Int32Array.of(count));
    return Array.from(outputs, temporary);
  } finally {
    api.TFE_DeleteOp(op);
  }
}

/** Runs an op with one output, which is a temporary. */
export function call(name: string, inputs: (Handle | Handle[])[], attrs: OpAttributes = {}): Handle {
  return callMany(name, inputs, attrs, 1)[0];
}

export function reshape(x: Handle, shape: number[]): Handle {
  return call('Reshape', [x, constant(shape)]);
}

export function cast(x: Handle, type: DataType | number): Handle {
  return call('Cast', [x], {DstT: {type}});
}
