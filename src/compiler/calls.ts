// What the compiler may ask of a call. It knows kernels only through the active backend's registry.
import {ownerOf} from '../core/backend.js';
import {BufferBackend, type StoredBuffer} from '../core/buffer-backend.js';
import {type AnyContract, listInputs, type Role} from '../core/contract.js';
import {isBoxed, type TypedArray, zeroValues} from '../core/dtypes.js';
import type {EncodedValues} from '../core/encoded.js';
import {getKernel, type KernelConfig} from '../core/kernel-registry.js';
import type {Call, Program, Value} from '../core/program.js';
import {sizeOf} from '../core/shapes.js';
import {state} from '../core/state.js';
import type {TensorInfo} from '../core/types.js';

export type OwnKernel = KernelConfig & {contract: AnyContract};

/** The active backend's kernel, unless it is missing or a user's own, of which nothing is known. */
export function ownKernelOf(name: string): OwnKernel | undefined {
  const config = getKernel(name, state.backendName as string);
  return config?.contract?.name === name && config.kernelFunc.contract === config.contract
    ? (config as OwnKernel)
    : undefined;
}

export function contractOf(call: Call | undefined): AnyContract | undefined {
  return call && ownKernelOf(call.kernelName)?.contract;
}

export function roleOf(call: Call | undefined): Role | undefined {
  return contractOf(call)?.role;
}

/** A call and then its epilogue. */
export function partsOf(call: Call): Call[] {
  return [call, ...(call.epilogue ?? [])];
}

/** The inputs of a call, in order. */
export function operandsOf(call: Call): Value[] {
  return listInputs(call.inputs);
}

/** The inputs of a call and of its epilogue. */
export function allOperandsOf(call: Call): Value[] {
  return call.epilogue ? partsOf(call).flatMap(operandsOf) : operandsOf(call);
}

/** The inputs of a call, and then those of its epilogue that neither makes. */
export function outsideOperandsOf(call: Call): Value[] {
  const made = new Set(partsOf(call).flatMap((part) => part.outputs));
  return allOperandsOf(call).filter((value) => !made.has(value));
}

/** Says whether any call has one of these roles. A pass asks first, as a first run waits for every pass. */
export function hasRole({calls}: Program, ...roles: (Role | undefined)[]): boolean {
  return calls.some((call) => roles.includes(roleOf(call)));
}

/** The calls that read each value but constants, once for each time. `undefined` stands for the program's outputs. */
export function readersIn({calls, outputs}: Program): Map<Value, (Call | undefined)[]> {
  const readers = new Map<Value, (Call | undefined)[]>();
  const add = (value: Value, call?: Call): unknown =>
    value.constant ?? readers.get(value)?.push(call) ?? readers.set(value, [call]);
  for (const call of calls) for (const value of allOperandsOf(call)) add(value, call);
  for (const value of outputs) add(value);
  return readers;
}

/** The labels of several calls, each once. */
export function labelsOf(calls: Call[]): string[] {
  return [...new Set(calls.flatMap(({labels}) => labels ?? []))];
}

/** The inputs of a call whose role says what their names are. */
export function namedInputsOf(call: Call): Record<string, Value> {
  return call.inputs as Record<string, Value>;
}

/** Says whether a value broadcasts against `shape` as one number, or as one for each place on the last axis. */
export function isPerChannel(value: Value, shape: number[]): boolean {
  const size = sizeOf(value.shape);
  return size === 1 || (size === value.shape.at(-1) && size === shape.at(-1));
}

/** Gives the call that reads a value, if nothing else does and it does so once. */
export function soleReadersIn(program: Program): (value: Value) => Call | undefined {
  const readers = readersIn(program);
  return (value) => (readers.get(value)?.length === 1 ? readers.get(value)?.[0] : undefined);
}

/** A constant's values, which may be a view that lasts until the backend next allocates. */
export function peek({dataId}: TensorInfo): TypedArray {
  const owner = ownerOf(dataId);
  return (owner instanceof BufferBackend ? owner.peek(dataId) : owner.readSync(dataId)) as TypedArray;
}

/** A weight's values as its file has them, if it stays there. */
export function encodedOf({dataId}: TensorInfo): EncodedValues | undefined {
  return (dataId as StoredBuffer<unknown>).encoded;
}

/** Some of a constant's values, as `peek` gives them. No others are decoded. */
export function peekPart(constant: TensorInfo, first: number, count: number): TypedArray {
  const encoded = count < sizeOf(constant.shape) && encodedOf(constant);
  if (!encoded) return peek(constant).subarray(first, first + count);
  const part = zeroValues(constant.dtype, count) as TypedArray;
  encoded.decode(part, first);
  return part;
}

/** The weights of a convolution or a matrix product, and nothing for any other call. */
export function weightsOf(call: Call): Value | undefined {
  const role = roleOf(call);
  return role && namedInputsOf(call)[role === 'matMul' ? 'b' : 'filter'];
}

/** Plain values as text. JSON alone would write NaN and both infinities alike, and both zeros. */
export function describeAttributes(attrs: unknown): string {
  return JSON.stringify(attrs, (_, value: unknown) =>
    typeof value === 'number' ? `${value}/${1 / value}` : value,
  );
}

/** Says whether a program has strings or complex numbers. */
export function hasBoxed({inputs, calls}: Omit<Program, 'outputs'>): boolean {
  const isAnyBoxed = (values: Value[]): boolean => values.some(({dtype}) => isBoxed(dtype));
  return isAnyBoxed(inputs) || calls.some((call) => isAnyBoxed(call.outputs) || isAnyBoxed(operandsOf(call)));
}
