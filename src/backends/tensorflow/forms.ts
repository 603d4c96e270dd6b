import {
  type AnyContract,
  type Attributes,
  type Contract,
  type Each,
  listInputs,
  mapInputs,
  type Result,
} from '../../core/contract.js';
import type {DataType} from '../../core/dtypes.js';
import {fail} from '../../core/errors.js';
import {checkedKernel, forBackend} from '../../core/kernel-forms.js';
import type {KernelConfig, NamedTensorInfoMap} from '../../core/kernel-registry.js';
import {showShape, sizeOf} from '../../core/shapes.js';
import type {Spec, TensorInfo} from '../../core/types.js';
import * as cpuKernels from '../cpu/kernels/all.js';
import type {NativeBackend} from './backend.js';
import {call, detach, withTemporaries} from './eager.js';
import {type Handle, TYPE_CODES} from './handles.js';
import {cApi, NativeError} from './library/c-api.js';

export const BACKEND_NAME = 'tensorflow';

export const FLOATS: DataType[] = ['float32'];
export const NUMBERS: DataType[] = ['float32', 'int32'];
export const REALS: DataType[] = ['float32', 'int32', 'bool'];

/** Many of TensorFlow's kernels are compiled for no higher rank. */
const HIGHEST_RANK = 6;
/** The `TF_Code` with which it says so of others. */
const UNIMPLEMENTED = 12;
/** Those with which it refuses a dtype or the name of an op. */
const NO_SUCH_KERNEL = [3, 5];

/** An input as a row sees it. It is uploaded when its handle is first read. */
export class Operand implements Spec {
  readonly shape: number[];
  readonly dtype: DataType;

  constructor(
    private readonly backend: NativeBackend,
    private readonly info: TensorInfo,
  ) {
    this.shape = info.shape;
    this.dtype = info.dtype;
  }

  get handle(): Handle {
    return this.backend.handle(this.info);
  }

  get isResident(): boolean {
    return this.backend.holds(this.info);
  }
}

/** Calls TensorFlow's ops, for outputs of the right size in any shape. It gives nothing for a case that they lack. */
export type Row<I, A, Many extends boolean> = (
  inputs: Each<I, Operand>,
  attrs: A,
  out: Result<Many, Spec>,
) => Result<Many, Handle> | undefined;

/** cpu's kernel on this backend: loops over downloaded values, or for a composite, calls of this backend's kernels. */
export function borrow(cpuKernel: KernelConfig): KernelConfig {
  return forBackend(BACKEND_NAME, cpuKernel);
}

function isOrdinary({shape}: Spec): boolean {
  return shape.length <= HIGHEST_RANK && sizeOf(shape) > 0;
}

function outputsOf(backend: NativeBackend, handles: Handle[], specs: Spec[]): TensorInfo[] {
  const made = handles.map((handle, index) => backend.wrap(detach(handle), specs[index].dtype));
  const fits = ({shape, dtype}: Spec, index: number): boolean =>
    sizeOf(shape) === sizeOf(made[index].shape) &&
    cApi().TFE_TensorHandleDataType(handles[index]) === TYPE_CODES[dtype];
  if (specs.every(fits))
    return specs.map(({shape, dtype}, index) => ({dataId: made[index].dataId, shape, dtype}));
  for (const {dataId} of made) backend.disposeData(dataId);
  return fail(`TensorFlow's result is not ${specs.map(({dtype, shape}) => dtype + showShape(shape))}.`);
}

/**
 * A kernel that runs a row of TensorFlow's ops when its inputs have those dtypes. cpu's kernel takes the rest:
 * other dtypes, what the row or TensorFlow declines, and empty tensors, on which several of its kernels crash.
 */
export function implement<I, A, Many extends boolean>(
  contract: Contract<I, A, Many>,
  dtypes: DataType[],
  row: NoInfer<Row<I, A, Many>>,
): KernelConfig {
  const onCpu = cpuKernelOf(contract);
  const suits = (input: Spec): boolean => dtypes.includes(input.dtype) && isOrdinary(input);
  return checkedKernel(BACKEND_NAME, contract, (active, inputs, attrs, outputs) => {
    const [backend, specs] = [active as NativeBackend, outputs as Spec[]];
    const natively = (): TensorInfo[] | undefined => {
      const operands = mapInputs(inputs, (input) => new Operand(backend, input)) as Each<I, Operand>;
      try {
        const handles = row(operands, attrs as A, (contract.many ? specs : specs[0]) as Result<Many, Spec>);
        return handles === undefined ? undefined : outputsOf(backend, [handles].flat() as Handle[], specs);
      } catch (error) {
        if (error instanceof NativeError && error.code === UNIMPLEMENTED) return undefined;
        throw error;
      }
    };
    const isNative = listInputs(inputs).every(suits) && specs.length > 0 && specs.every(isOrdinary);
    return (
      (isNative ? withTemporaries(natively) : undefined) ??
      [onCpu.kernelFunc({inputs: inputs as NamedTensorInfoMap, attrs, backend})].flat()
    );
  });
}

let cpuKernelsByName: Map<string, KernelConfig> | undefined;

function cpuKernelOf({name}: AnyContract): KernelConfig {
  cpuKernelsByName ??= new Map(Object.values(cpuKernels).map((config) => [config.kernelName, config]));
  return cpuKernelsByName.get(name) as KernelConfig;
}

/** Its operands in TensorFlow's order, if they are `x`, or `a` and `b`, and there is nothing else to pass. */
function plainOperands(inputs: Record<string, Operand>, attrs: Attributes): Operand[] | undefined {
  const operands = inputs.x ? [inputs.x] : [inputs.a, inputs.b].filter(Boolean);
  const isPlain = operands.length === listInputs(inputs).length && Object.keys(attrs).length === 0;
  return isPlain ? operands : undefined;
}

/**
 * An elementwise kernel as one op of TensorFlow's, by default that of the same name. cpu's kernel runs where there
 * is no such op, or none for the dtype, and where the contract turns integers into floats.
 */
export function implementNamesake(contract: AnyContract, dtypes = REALS, op = contract.name): KernelConfig {
  const refused = new Set<DataType>();
  return implement(
    contract as Contract<Record<string, unknown>, Attributes>,
    dtypes,
    (inputs, attrs, out) => {
      const operands = plainOperands(inputs, attrs);
      if (!operands) return undefined;
      const [{dtype}] = operands;
      if (refused.has(dtype) || (out.dtype !== dtype && out.dtype !== 'bool')) return undefined;
      const handles = operands.map(({handle}) => handle);
      try {
        return call(op, handles);
      } catch (error) {
        if (!(error instanceof NativeError && NO_SUCH_KERNEL.includes(error.code))) throw error;
        refused.add(dtype);
        return undefined;
      }
    },
  );
}
