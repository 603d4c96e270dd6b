import * as classes from './all.js';
import {readTopology} from './saving/topology.js';
import {classNamesFor} from './weights/identifiers.js';

/**
 * The exports of `tenonjs/layers/parts` that must be registered before a model with this `modelTopology` loads,
 * and the names of the classes in it that are not built in.
 */
export function neededClasses(modelTopology: unknown): {exports: string[]; unknown: string[]} {
  const byClassName = new Map(Object.entries(classes).map(([name, {className}]) => [className, name]));
  const [exports, unknown] = [new Set<string>(), new Set<string>()];
  const queue: unknown[] = [readTopology(modelTopology)];
  for (const object of queue) {
    for (const [key, value] of Object.entries(object as object)) {
      if (typeof value === 'object' && value && key !== 'opArguments') queue.push(value);
      if (
        typeof value !== 'string' ||
        !/^className$|[aA]ctivation$|Initializer$|Regularizer$|Constraint$/.test(key)
      )
        continue;
      const found = classNamesFor(value).flatMap((name) => byClassName.get(name) ?? []);
      if (found.length > 0) exports.add(found[0]);
      else unknown.add(value);
    }
  }
  // A layer that copies another, as Bidirectional does, reads back defaults that the file may have left out.
  if (exports.has('Bidirectional')) {
    for (const name of [
      'VarianceScaling',
      'Orthogonal',
      'Zeros',
      'L1L2',
      'TanhActivation',
      'HardSigmoidActivation',
    ])
      exports.add(name);
  }
  return {exports: [...exports].sort(), unknown: [...unknown]};
}
