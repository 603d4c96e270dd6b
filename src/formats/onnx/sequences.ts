// A sequence passes along an edge as a handle. Sequences share their tensors, which last until the run ends.
import {keep} from '../../core/scopes.js';
import {sameShape} from '../../core/shapes.js';
import {type Tensor, tensorOf} from '../../core/tensor.js';
import type {Run} from '../../graph/executor.js';
import {disposeAll} from '../../graph/interpreter.js';
import {addResource, resourceOf} from '../../graph/resources/handles.js';

class Sequence {
  static readonly description = 'sequence';

  constructor(
    readonly tensors: Tensor[],
    private readonly owned: Tensor[],
  ) {}

  dispose(): void {
    disposeAll(this.owned);
  }
}

/** Tells a handle from the tensors beside it, which some ops take in its place. No model makes one of this shape. */
const HANDLE_SHAPE = [1, 1, 1, 1, 1, 1, 1, 1];

export function isSequence({shape, dtype}: Tensor): boolean {
  return dtype === 'int32' && sameShape(shape, HANDLE_SHAPE);
}

export function tensorsOf(handle: Tensor, run: Run): Tensor[] {
  return resourceOf(handle, Sequence, run).tensors;
}

/** A sequence of new tensors, which stay the caller's, between some of another sequence. */
export function makeSequence(run: Run, added: Tensor[], before: Tensor[] = [], after: Tensor[] = []): Tensor {
  const owned = added.map((tensor) => keep(tensor.clone()));
  const handle = addResource(run.resources, new Sequence([...before, ...owned, ...after], owned));
  return tensorOf(Int32Array.of(handle), HANDLE_SHAPE, 'int32');
}
