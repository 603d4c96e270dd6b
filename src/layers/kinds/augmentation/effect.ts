import type {Tensor} from '../../../core/tensor.js';
import type {Tensor4D} from '../../../core/types.js';

/** A number, or the two between which one is drawn. */
export type Factor = number | number[];

/** What an effect knows beside its settings. Images are a batch with channels last. */
export interface Scene {
  count: number;
  height: number;
  width: number;
  /** A tensor of what a function gives for each image, anew on each run. */
  each(shape: number[], draw: () => number | number[]): Tensor;
  /** A number between two. One alone stands for the range from `-factor`, or from `low` if that is given. */
  within(factor: Factor, low?: number): number;
}

/** One of Keras's random changes of images. */
export interface Effect<Settings = object> {
  /** Those that are undefined must be given. */
  defaults: Settings;
  apply(images: Tensor4D, settings: Settings, scene: Scene): Tensor;
}

export function effect<Settings>(defaults: Settings, apply: Effect<Settings>['apply']): Effect<Settings> {
  return {defaults, apply};
}

export const NEEDED = undefined as unknown as Factor;

/** The shape of one value for an image. */
export const ONE = [1, 1, 1];
