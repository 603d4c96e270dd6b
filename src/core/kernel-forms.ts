// The forms that Tenon's own kernels take. Each backend binds them to its name in its `forms.ts`.
import {ownerOf} from './backend.js';
import type {BufferBackend, KernelBody} from './buffer-backend.js';
import {
  type AnyContract,
  type Attributes,
  type Contract,
  dynamic,
  type Each,
  type Inputs,
  listInputs,
  mapInputs,
  outputsOf,
  type Result,
} from './contract.js';
import {type BackendValues, filledBoxed, isBoxed, type TypedArray, zeroValues} from './dtypes.js';
import {fail} from './errors.js';
import type {KernelConfig} from './kernel-registry.js';
import {scoped} from './scopes.js';
import {sizeOf} from './shapes.js';
import type {Tensor} from './tensor.js';
import type {Spec, TensorInfo} from './types.js';

/** A tensor whose values lie on the host. Those of strings are really `Uint8Array[]`: see `stringsOf`. */
export interface HostTensor extends Spec {
  values: TypedArray;
}

/** What a host kernel returns. Nothing else may refer to the values. */
export interface HostResult extends Spec {
  values: BackendValues;
}

/** The elements of a host tensor of strings. */
export function stringsOf({values}: HostTensor): Uint8Array[] {
  return values as unknown as Uint8Array[];
}

/** Fills outputs that were made for it. It is not called when all of them are empty. */
export type Filling<I, A, Many extends boolean, Operand, Context = void> = (
  inputs: Each<I, Operand>,
  attrs: A,
  out: Result<Many, Operand>,
  context: Context,
) => void;

/** Maps host tensors to host tensors. */
export type Mapping<I, A, Many extends boolean> = (
  inputs: Each<I, HostTensor>,
  attrs: A,
) => Result<Many, HostResult>;

/** Runs other kernels, with `run`. */
export type Composite<I, A, Many extends boolean> = (
  inputs: Each<I, Tensor>,
  attrs: A,
) => Result<Many, Tensor>;

type Compute = (
  backend: BufferBackend,
  inputs: Inputs<TensorInfo>,
  attrs: Attributes,
  outputs: Spec[] | typeof dynamic,
) => TensorInfo[];

/** Marks a config's `kernelFunc` as doing what its contract says, so that the compiler may trace and fuse it. */
export function ownKernel<Config extends KernelConfig>(config: Config): Config {
  config.kernelFunc.contract = config.contract;
  return config;
}

/** A config as one of that backend. Views and composites, and the kernels of shaders, suit more than one. */
export function forBackend(backendName: string, config: KernelConfig): KernelConfig {
  return {...config, backendName};
}

/** A config that checks each call against the contract before it computes. */
export function checkedKernel(backendName: string, contract: AnyContract, compute: Compute): KernelConfig {
  return ownKernel({
    kernelName: contract.name,
    backendName,
    contract,
    kernelFunc({inputs, attrs = {}, backend}): TensorInfo | TensorInfo[] {
      const specs = outputsOf(contract, inputs, attrs);
      const outputs =
        contract.runBoxed?.(contract.name, inputs, attrs) ??
        compute(backend as BufferBackend, inputs, attrs, specs);
      return contract.many ? outputs : outputs[0];
    },
  });
}

/** The config of a kernel that fills its outputs, with the body that a backend's compiler can run by itself. */
export interface FillingConfig<Operand, Context = void> extends KernelConfig {
  body: KernelBody<Operand, Context>;
}

function known(specs: Spec[] | typeof dynamic): Spec[] {
  return specs === dynamic ? fail('a kernel with dynamic outputs must run on the host.') : specs;
}

function fillOutputs<Operand>(
  backend: BufferBackend,
  body: KernelBody<Operand, never>,
  inputs: Inputs<TensorInfo>,
  attrs: Attributes,
  specs: Spec[],
): TensorInfo[] {
  const outputs = specs.map(({shape, dtype}) => backend.makeTensorInfo(shape, dtype));
  let isEmpty = true;
  for (const {dataId, shape, dtype} of outputs) {
    if (sizeOf(shape) > 0) isEmpty = false;
    else backend.buffer(dataId).values = zeroValues(dtype, 0);
  }
  try {
    if (!isEmpty) backend.execute(body as KernelBody<unknown>, inputs, attrs, outputs);
    return outputs;
  } catch (error) {
    for (const {dataId} of outputs) backend.disposeData(dataId);
    if (error instanceof RangeError)
      fail(`there is no room for ${specs.map(({shape}) => `[${shape}]`)}: ${error.message}`);
    throw error;
  }
}

/** A kernel that fills outputs made for it. */
export function fillingKernel<I, A, Many extends boolean, Operand, Context = void>(
  backendName: string,
  contract: Contract<I, A, Many>,
  fill: Filling<I, A, Many, Operand, Context>,
): FillingConfig<Operand, Context> {
  const body: KernelBody<Operand, Context> = (inputs, attrs, outputs, context) =>
    fill(
      inputs as Each<I, Operand>,
      attrs as A,
      (contract.many ? outputs : outputs[0]) as Result<Many, Operand>,
      context,
    );
  const config = checkedKernel(backendName, contract, (backend, inputs, attrs, specs) =>
    fillOutputs(backend, body, inputs, attrs, known(specs)),
  );
  return {...config, body};
}

/** A kernel whose output shares the buffer of its first input. */
export function viewKernel(backendName: string, contract: AnyContract): KernelConfig {
  return checkedKernel(backendName, contract, (_backend, inputs, _attrs, specs) => {
    const [{dataId}] = listInputs(inputs);
    const [{shape, dtype}] = known(specs);
    ownerOf(dataId).incRef(dataId);
    return [{dataId, shape, dtype}];
  });
}

/** What a kernel that gives one value throughout is on any backend. */
export interface Constant {
  contract: AnyContract;
  valueFor(attrs: Attributes): number | string;
}

/** A kernel whose output has one value throughout. It never reads its inputs. Strings and complex numbers stay on the host. */
export function constantKernel<Operand, Context = void>(
  backendName: string,
  {contract, valueFor}: Constant,
  fill: (out: Operand, value: number, context: Context) => void,
): FillingConfig<Operand, Context> & Constant {
  const body: KernelBody<Operand, Context> = (_inputs, attrs, [out], context) =>
    fill(out, Number(valueFor(attrs)), context);
  const config = checkedKernel(backendName, contract, (backend, _inputs, attrs, specs) => {
    const [{shape, dtype}] = known(specs);
    if (!isBoxed(dtype)) return fillOutputs(backend, body, {}, attrs, known(specs));
    return [backend.makeTensorInfo(shape, dtype, filledBoxed(dtype, sizeOf(shape), valueFor(attrs)))];
  });
  return {...config, body, contract, valueFor};
}

/** The config of a kernel whose loops run on host arrays, with those loops for other backends to call. */
export interface HostConfig extends KernelConfig {
  contract: AnyContract;
  onHost(inputs: Inputs<HostTensor>, attrs: Attributes, outputs: Spec[] | typeof dynamic): HostResult[];
}

/** A kernel that runs on host arrays, whichever backend holds its tensors. */
export function hostKernel(
  backendName: string,
  {contract, onHost}: Pick<HostConfig, 'contract' | 'onHost'>,
): HostConfig {
  const config = checkedKernel(backendName, contract, (backend, inputs, attrs, specs) => {
    const host = ({dataId, shape, dtype}: TensorInfo): HostTensor => ({
      shape,
      dtype,
      values: backend.peek(dataId) as TypedArray,
    });
    const results = onHost(mapInputs(inputs, host), attrs, specs);
    return results.map(({shape, dtype, values}) => backend.makeTensorInfo(shape, dtype, values));
  });
  return {...config, contract, onHost};
}

/** A kernel made of other kernels. Its temporaries are disposed. */
export function compositeKernel<I, A, Many extends boolean>(
  backendName: string,
  contract: Contract<I, A, Many>,
  composite: Composite<I, A, Many>,
): KernelConfig {
  const expand = (inputs: Inputs<TensorInfo>, attrs: Attributes): Tensor[] =>
    scoped(() => {
      const given: unknown[] = listInputs(inputs);
      const outputs = [composite(inputs as Each<I, Tensor>, attrs as A)].flat() as Tensor[];
      return outputs.map((output) => (given.includes(output) ? output.clone() : output));
    });
  return {
    ...checkedKernel(backendName, contract, (_backend, inputs, attrs) => expand(inputs, attrs)),
    expand: (inputs, attrs) => (contract.many ? expand(inputs, attrs) : expand(inputs, attrs)[0]),
  };
}

/** A kernel that hands calls with strings or complex numbers to `boxed`, and all others to `numeric`. */
export function withBoxedKernel<Config extends KernelConfig>(numeric: Config, boxed: KernelConfig): Config {
  return ownKernel({
    ...numeric,
    kernelFunc(call): TensorInfo | TensorInfo[] {
      let hasBoxed = call.attrs?.dtype === 'complex64';
      for (const name in call.inputs) hasBoxed ||= isBoxed(call.inputs[name]?.dtype ?? 'bool');
      return (hasBoxed ? boxed : numeric).kernelFunc(call);
    },
  });
}
