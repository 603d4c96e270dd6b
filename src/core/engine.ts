import * as registry from './backend-registry.js';
import {type KernelBackend, moveData, ownerOf} from './backend.js';
import type {Attributes, Inputs} from './contract.js';
import type {BackendValues, DataType} from './dtypes.js';
import {encodeText} from './dtypes.js';
import {env, type Environment} from './flags.js';
import {memory} from './memory.js';
import {disposeVariables, endScope, keep, scoped, startScope, tidy} from './scopes.js';
import {type EngineState, state} from './state.js';
import {
  adopt,
  copyIfForeign,
  registeredVariables,
  runKernel,
  type Tensor,
  tensorOf,
  type Variable,
} from './tensor.js';
import type {DataId, TensorInfo} from './types.js';

/** The engine as one object, for libraries that reach into it. Tenon's own code calls the functions. */
export class Engine {
  readonly state = Object.defineProperties(state, {
    numDataBuffers: {get: () => memory().numDataBuffers},
    registeredVariables: {value: registeredVariables, enumerable: true},
  }) as EngineState & {readonly numDataBuffers: number; registeredVariables: Record<string, Variable>};
  readonly registry = state.backends as Record<string, KernelBackend>;
  readonly registryFactory = state.backendFactories as Record<
    string,
    {factory: registry.BackendFactory; priority: number}
  >;
  readonly registeredVariables = registeredVariables;
  ready = registry.ready;
  setBackend = registry.setBackend;
  registerBackend = registry.registerBackend;
  removeBackend = registry.removeBackend;
  findBackend = registry.findBackend;
  findBackendFactory = registry.findBackendFactory;
  tidy = tidy;
  keep = keep;
  startScope: (name?: string) => void = startScope;
  endScope = endScope;
  disposeVariables = disposeVariables;
  memory = memory;

  get ENV(): Environment {
    return env();
  }

  get backend(): KernelBackend {
    return registry.backend();
  }

  get backendInstance(): KernelBackend {
    return registry.backend();
  }

  get backendName(): string {
    return registry.getBackend();
  }

  backendNames(): string[] {
    return Object.keys(state.backendFactories);
  }

  runKernel<T extends Tensor | Tensor[]>(kernelName: string, inputs: object, attrs?: object): T {
    // A list among named inputs, as ragged kernels take, is spread over numbered names.
    const spread = ([name, input]: [string, unknown]): unknown[][] =>
      Array.isArray(input) ? input.map((member, index) => [name + index, member]) : [[name, input]];
    const flat = Array.isArray(inputs)
      ? inputs
      : Object.fromEntries(Object.entries(inputs ?? {}).flatMap(spread));
    return runKernel(kernelName, flat as Inputs<Tensor>, attrs as Attributes);
  }

  makeTensor(values: BackendValues | string[], shape: number[], dtype?: DataType): Tensor {
    const stored = Array.isArray(values)
      ? values.map((text) => (typeof text === 'string' ? encodeText(text) : text))
      : values;
    return tensorOf(stored, shape, dtype ?? 'float32');
  }

  makeTensorFromTensorInfo({dataId, shape, dtype}: TensorInfo, backend?: KernelBackend): Tensor {
    return adopt({dataId: backend ? Object.assign(dataId, {owner: backend}) : dataId, shape, dtype});
  }

  makeTensorFromDataId(
    dataId: DataId,
    shape: number[],
    dtype: DataType = 'float32',
    backend?: KernelBackend,
  ): Tensor {
    return this.makeTensorFromTensorInfo({dataId, shape, dtype}, backend);
  }

  makeVariable(initialValue: Tensor, trainable = true, name?: string, dtype?: DataType): Variable {
    return scoped(() => copyIfForeign(initialValue).variable(trainable, name, dtype));
  }

  disposeTensor(tensor: Tensor): void {
    tensor.dispose();
  }

  readSync(dataId: DataId): BackendValues {
    return ownerOf(dataId).readSync(dataId);
  }

  read(dataId: DataId): Promise<BackendValues> {
    return ownerOf(dataId).read(dataId);
  }

  /** Brings a buffer that one of Tenon's backends holds to another backend. Kernels' inputs are brought for them. */
  moveData(backend: KernelBackend, dataId: DataId): void {
    const {owner, size, dtype} = dataId as {owner?: KernelBackend; size?: number; dtype: DataType};
    if (owner && owner !== backend && size !== undefined) moveData({dataId, shape: [size], dtype}, backend);
  }

  isTapeOn(): boolean {
    return state.tapes.length > 0 && state.kernelDepth === 0;
  }
}

let instance: Engine | undefined;

/** The engine. There is one for each process or page. */
export function engine(): Engine {
  return (instance ??= new Engine());
}
