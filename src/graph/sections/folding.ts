import {compile} from '../../compiler/compile.js';
import {retain} from '../../compiler/replay.js';
import {isTraced} from '../../compiler/tracer.js';
import {Untraceable} from '../../compiler/untraceable.js';
import {keep} from '../../core/scopes.js';
import {state} from '../../core/state.js';
import {adopt, type Tensor} from '../../core/tensor.js';
import {finish} from '../../core/work.js';
import type {Outputs, Run} from '../executor.js';
import {disposeAll, type Frame, runStep} from '../interpreter.js';
import type {Plan, Step} from '../plan.js';
import {isUntraceable} from '../stretches/trace.js';

/** Another tensor of the same values, which `memory()` does not count. It is given up with `release`, and never disposed. */
function uncounted(tensor: Tensor): Tensor {
  const copy = keep(adopt(retain(tensor)));
  state.numTensors--;
  state.numBytes -= copy.byteCount;
  return copy;
}

/** Runs the steps that read only constants, and gives their numbers `uncounted`. A trace tells them from those that draw or act. */
export function foldConstants({steps, constants}: Plan, run: Run): Map<Step, Tensor[]> {
  const slots: Frame['slots'] = constants.slice();
  const folded = new Map<Step, Outputs>();
  const resolve = (tensor?: Tensor): Tensor => {
    if (tensor && !isTraced(tensor)) return tensor;
    throw new Untraceable('this node is no constant.');
  };
  const fold = (step: Step): void => {
    try {
      const outputs = finish(runStep(step, slots, {...run, isAsync: false, resolve}));
      if (!outputs?.every((tensor) => tensor && !isTraced(tensor) && tensor.dtype !== 'string'))
        return disposeAll(outputs);
      folded.set(step, (slots[step.slot] = outputs));
    } catch (error) {
      if (!isUntraceable(error)) throw error;
    }
  };
  const references = new Map<Step, Tensor[]>();
  try {
    compile(() => {
      for (const step of steps)
        if (!step.node.subgraphs && step.sources.every(({slot}) => slots[slot])) fold(step);
      folded.forEach((outputs, step) => references.set(step, (outputs as Tensor[]).map(uncounted)));
      return [];
    }, 'draft').dispose();
  } finally {
    folded.forEach(disposeAll);
  }
  return references;
}
