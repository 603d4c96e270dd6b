import {backend} from './backend-registry.js';
import type {BackendTimingInfo} from './backend.js';
import {listInputs} from './contract.js';
import {launchKernel} from './dispatch.js';
import {type Launch, state} from './state.js';
import {adopt, type KernelCall, type Tensor} from './tensor.js';
import type {TensorContainer} from './types.js';

export interface KernelInfo {
  name: string;
  bytesAdded: number;
  totalBytesSnapshot: number;
  tensorsAdded: number;
  totalTensorsSnapshot: number;
  inputShapes: number[][];
  outputShapes: number[][];
  kernelTimeMs: BackendTimingInfo['kernelMs'];
  extraInfo: string;
}

export interface ProfileInfo {
  newBytes: number;
  newTensors: number;
  peakBytes: number;
  kernels: KernelInfo[];
  kernelNames: string[];
  result: TensorContainer;
}

export interface TimingInfo extends BackendTimingInfo {
  wallMs: number;
}

/** Is told of each kernel call as it returns. The measurements arrive when the device has finished it. */
export type Observer = (call: KernelCall, measured: Promise<KernelInfo>) => void;

const observers = new Set<Observer>();
/** True inside an observed kernel: those that it runs count as part of it. */
let isMeasuring = false;

/** Runs an action under the backend's timer. What the action throws is thrown at once. */
function timed<T>(action: () => T): [T, Promise<BackendTimingInfo>] {
  let outcome = undefined as {value: T} | {error: unknown} | undefined;
  const guarded = (): void => {
    try {
      outcome = {value: action()};
    } catch (error) {
      outcome = {error};
    }
  };
  const start = performance.now();
  const timer = backend().timerAvailable?.() ? backend().time(guarded) : undefined;
  if (!outcome) guarded();
  const timing = timer ?? Promise.resolve({kernelMs: performance.now() - start});
  if (outcome && 'value' in outcome) return [outcome.value, timing];
  throw outcome?.error;
}

const observedLaunch: Launch = (kernelName, inputs, attrs) => {
  if (isMeasuring) return launchKernel(kernelName, inputs, attrs);
  const {numBytes, numTensors} = state;
  isMeasuring = true;
  try {
    const [launched, timing] = timed(() => launchKernel(kernelName, inputs, attrs));
    const outputs = [launched].flat().map((info): Tensor => adopt(info));
    const counts = {
      name: kernelName,
      bytesAdded: state.numBytes - numBytes,
      totalBytesSnapshot: state.numBytes,
      tensorsAdded: state.numTensors - numTensors,
      totalTensorsSnapshot: state.numTensors,
      inputShapes: listInputs(inputs).map(({shape}) => shape),
      outputShapes: outputs.map(({shape}) => shape),
    };
    const measured = timing.then((info) => ({
      ...counts,
      kernelTimeMs: info.kernelMs,
      extraInfo: info.getExtraProfileInfo?.() ?? '',
    }));
    for (const observer of observers) observer({kernelName, inputs, attrs, outputs} as KernelCall, measured);
    return Array.isArray(launched) ? outputs : outputs[0];
  } finally {
    isMeasuring = false;
  }
};

/** Starts or stops telling an observer of kernel calls. With no observers, a call costs nothing more. */
export function observeKernels(observer: Observer, isOn: boolean): void {
  if (isOn) observers.add(observer);
  else observers.delete(observer);
  if (!state.tracer) state.launch = observers.size > 0 ? observedLaunch : undefined;
}

/** Runs a function, and reports the kernels that it ran and the memory that it took. */
export async function profile(f: () => TensorContainer | Promise<TensorContainer>): Promise<ProfileInfo> {
  const pending: Promise<KernelInfo>[] = [];
  const observer: Observer = (_, measured) => pending.push(measured);
  const {numBytes, numTensors} = state;
  let result: TensorContainer;
  observeKernels(observer, true);
  try {
    result = await f();
  } finally {
    observeKernels(observer, false);
  }
  const growth = {newBytes: state.numBytes - numBytes, newTensors: state.numTensors - numTensors};
  const kernels = await Promise.all(pending);
  const peakBytes = kernels.reduce(
    (peak, each) => Math.max(peak, each.totalBytesSnapshot),
    numBytes + growth.newBytes,
  );
  return {...growth, peakBytes, kernels, kernelNames: [...new Set(kernels.map(({name}) => name))], result};
}

/** Runs a function, and reports the milliseconds that its kernels took and that passed in all. */
export async function time(f: () => void): Promise<TimingInfo> {
  const start = performance.now();
  const timing = await timed(f)[1];
  return {...timing, wallMs: performance.now() - start};
}
