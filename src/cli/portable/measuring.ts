// Where a model's time goes.
import {observePrograms} from '../../compiler/compile.js';
import {type KernelInfo, profile} from '../../core/profiling.js';
import type {Call} from '../../core/program.js';
import {sizeOf} from '../../core/shapes.js';

/** The value that this share of the values does not exceed. */
export function quantile(values: number[], share: number): number {
  return [...values].sort((a, b) => a - b)[Math.ceil(share * values.length) - 1];
}

function multiplyAdds({name, inputShapes: [first, second], outputShapes: [output]}: KernelInfo): number {
  if (name.includes('DepthwiseConv2')) return sizeOf(output) * second[0] * second[1];
  if (/^Conv[23]DBackpropInput/.test(name)) return sizeOf(first) * sizeOf(second.slice(0, -1));
  if (/Conv[23]D$/.test(name)) return sizeOf(output) * sizeOf(second.slice(0, -1));
  if (!name.endsWith('MatMul')) return 0;
  // The left operand's last two lengths are the output's rows and the depth, in either order.
  return (sizeOf(output) * sizeOf(first.slice(-2))) / (output.at(-2) || 1);
}

/** Twice the multiply-adds of the convolutions and matrix products of one run, as the model's file has them. */
export async function countFlops(run: () => Promise<unknown>): Promise<number> {
  const {kernels} = await profile(async () => void (await run()));
  return 2 * kernels.reduce((sum, kernel) => sum + multiplyAdds(kernel), 0);
}

/** One step of a compiled program. */
export interface StepTime {
  /** The kernels that were fused into it. */
  kernels: string[];
  /** The nodes or layers that it came from. */
  nodes: string[];
  shape: number[];
  milliseconds: number;
}

/** The median time of each step of the programs that `run` runs, in order, and the bytes of their arenas. */
export async function timeSteps(
  run: () => Promise<unknown>,
  rounds: number,
): Promise<{steps: StepTime[]; arenaBytes: number}> {
  const times = new Map<Call, number[]>();
  let arenaBytes = 0;
  observePrograms({
    onRun: (compiled) => (arenaBytes = Math.max(arenaBytes, compiled.arenaBytes ?? 0)),
    onCall: (call, milliseconds) => times.set(call, [...(times.get(call) ?? []), milliseconds]),
  });
  try {
    for (let round = 0; round < rounds; round++) await run();
  } finally {
    observePrograms();
  }
  const steps = Array.from(times, ([call, measured]) => {
    const parts = [call, ...(call.epilogue ?? [])];
    return {
      kernels: parts.map(({kernelName}) => kernelName),
      nodes: [...new Set(parts.flatMap(({labels = []}) => labels))],
      shape: call.outputs[0].shape,
      milliseconds: quantile(measured, 0.5),
    };
  });
  return {steps, arenaBytes};
}
