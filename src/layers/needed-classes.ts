import type {ConfigDict} from '../core/serializable.js';
import * as classes from './all.js';
import type {Serialized} from './engine/registry.js';
import type {OperatorGroup} from './kinds/operations/operator.js';
import {readTopology} from './saving/topology.js';
import {classNamesFor} from './weights/identifiers.js';

/**
 * The exports of `tenonjs/layers/parts` that must be registered before a model with this `modelTopology` loads,
 * the names of the classes in it that are not built in, and the TF ops that it has as layers.
 */
export function neededClasses(modelTopology: unknown): {
  exports: string[];
  unknown: string[];
  ops?: string[];
} {
  const byClassName = new Map(Object.entries(classes).map(([name, {className}]) => [className, name]));
  const [exports, unknown] = [new Set<string>(), new Set<string>()];
  const groups = Object.entries(classes).filter(([, Class]) => 'operators' in Class) as [
    string,
    OperatorGroup,
  ][];
  const ops = new Set<string>();
  const queue: unknown[] = [readTopology(modelTopology)];
  for (const object of queue) {
    const {className, config} = object as Serialized;
    if (className === 'TensorFlowOpLayer') ops.add(String((config.node_def as ConfigDict).op));
    for (const [name, group] of className === 'Operation' ? groups : [])
      if (String(config.kind) in group.operators()) exports.add(name);
    for (const [key, value] of Object.entries(object as object)) {
      if (
        typeof value === 'object' &&
        value &&
        !/^(opArguments|node_def|standardize|split|function)$/.test(key)
      )
        queue.push(value);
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
  return {exports: [...exports].sort(), unknown: [...unknown], ...(ops.size > 0 && {ops: [...ops]})};
}
