import {env} from '../../core/flags.js';

/** The default of the flag `GPU_HOST_THRESHOLD`: tensors of fewer elements are computed on the host, if it has the inputs. */
export const HOST_THRESHOLD = 128;

/** A GPU backend's priority. Outside browsers it is below that of any other, so it is started only when asked for. */
export function priorityInBrowsers(priority: number): number {
  return 'document' in globalThis || 'WorkerGlobalScope' in globalThis ? priority : priority - 10;
}

/**
 * Registers `GPU_HOST_THRESHOLD`, `ENGINE_COMPILE_ONLY`, and the flags of TensorFlow.js's backend that programs set. Of those, turning off
 * `<prefix>_CPU_FORWARD` sets the threshold to 0, and the rest change nothing.
 */
export function registerFlags(prefix: string, inert: Record<string, boolean | number>): void {
  env().registerFlag('GPU_HOST_THRESHOLD', () => HOST_THRESHOLD);
  env().registerFlag('ENGINE_COMPILE_ONLY', () => false);
  env().registerFlag(
    `${prefix}_CPU_FORWARD`,
    () => true,
    (isOn) => env().set('GPU_HOST_THRESHOLD', isOn ? HOST_THRESHOLD : 0),
  );
  for (const [name, value] of Object.entries(inert)) env().registerFlag(`${prefix}_${name}`, () => value);
}
