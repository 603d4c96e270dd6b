import type {runDetached} from '../compile/detached.js';

interface Asynchrony {
  /** The text of what a worker does with a job. */
  assist: string;
  runDetached: typeof runDetached;
}

export const installed: Partial<Asynchrony> = {};

/** Without this call, asynchronous runs stay on the calling thread, and what moves them stays out of a bundle. */
export function installAsynchrony(parts: Asynchrony): void {
  Object.assign(installed, parts);
}
