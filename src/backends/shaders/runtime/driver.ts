import type {Launch, Shader} from '../code/link.js';
import type {Abilities} from '../dispatch.js';
import type {Memory, Storage} from '../operand.js';

/** All that differs between WebGL and WebGPU in running shaders. Work is done in the order in which it is asked for. */
export interface Driver<M extends Memory = Memory> extends Abilities {
  name: string;
  /** True of a GPU in software. */
  isFallback: boolean;
  /** The most vectors in one part of a memory. */
  maxVectors: number;
  /** Throws if the device is lost or has failed. */
  check(): void;
  allocate(vectors: number, parts: number): M;
  free(memory: M): void;
  upload(memory: M, words: Int32Array): void;
  /** Starts compiling, and does not wait. */
  compile(shader: Shader): void;
  /** `inputs` are in the shader's order, and undefined where the launch reads none. */
  run(launch: Launch, inputs: (Storage<M> | undefined)[], output: Storage<M>): void;
  /** Says that a kernel or a program has asked for all its work. */
  endBatch(): void;
  read(storage: Storage<M>, size: number): Promise<Int32Array>;
  readSync(storage: Storage<M>, size: number): Int32Array;
  dispose(): void;
}
