import {fail} from '../../../core/errors.js';
import type {ConfigDict} from '../../../core/serializable.js';
import {Tensor} from '../../../core/tensor.js';
import type {IAttrValue} from '../../../formats/tensorflow/graph-def.js';
import {isHarmless, TensorFlowNode} from '../../../formats/tensorflow/nodes.js';
import {honouringAttributes} from '../../../graph/attribute-check.js';
import {type Context, findExecutor} from '../../../graph/executor.js';
import {tensor} from '../../../ops/creation.js';
import {withOptions} from '../../engine/built-in.js';
import {checked, or} from '../../engine/options.js';
import {listOf, unwrap} from '../../engine/types.js';
import {Probed} from './probed.js';

interface NodeDefinition {
  op: string;
  attr?: Record<string, IAttrValue>;
}

/** One op of TensorFlow, as Keras up to 2.3 made of slices and arithmetic. It runs as a graph model's node does. */
export class TensorFlowOpLayer extends withOptions(Probed, () => ({
  // The config keeps Python's spelling, since its attributes are TensorFlow's.
  node_def: checked<NodeDefinition>('a node with an op', ({op}) => typeof op === 'string'),
  /** The inputs that are not tensors of the graph, by their places. */
  constants: or(
    checked<ConfigDict>('an object', (value) => typeof value === 'object'),
    {},
  ),
})) {
  static override className = 'TensorFlowOpLayer';

  protected get readsShapes(): boolean {
    return /^(Shape|Size|Rank)$/.test(this.node_def.op);
  }

  protected override forwardAll(given: Tensor[]): Tensor | Tensor[] {
    const {op, attr = {}} = this.node_def;
    const executor =
      findExecutor(op) ??
      fail(`TensorFlow's op '${op}' is not supported, or needs an import of 'tenonjs/graph'.`);
    const node = new TensorFlowNode(this.name, op, [], attr);
    const inputs = [...given];
    const reads = Array.isArray(executor.reads) ? executor.reads : [];
    for (const [key, value] of Object.entries(this.constants)) {
      const place = Number(key);
      // JSON does not say a constant's type. A list of places, or the axis of a join, holds integers, as does an index.
      const isIndex =
        reads.includes(place) ||
        (op === 'ConcatV2' && place >= given.length && typeof value === 'number') ||
        (/^Gather/.test(op) && place > 0);
      const isWhole = [value].flat(3).every(Number.isInteger);
      const values = (Object(value) as {value?: number[]}).value ?? (value as number[]);
      inputs.splice(place, 0, tensor(values, undefined, isIndex && isWhole ? 'int32' : node.attrs.T));
    }
    const context = {isHarmless} as Context;
    const run = {context, isAsync: false, resources: new Map()};
    const outputs = honouringAttributes(node, executor, context, (attrs) =>
      executor(inputs, attrs, run, node),
    );
    const list = listOf(outputs as Tensor | Tensor[]);
    return list.every((output) => output instanceof Tensor)
      ? unwrap(list)
      : fail(`TensorFlow's op '${op}' cannot be a layer.`);
  }

  /** A target shape, where the op is one that takes it. */
  protected override targetShape(known: (Tensor | undefined)[]): number[] | undefined {
    return this.node_def.op === 'Reshape'
      ? ((this.constants[1] ?? known[1]?.arraySync()) as number[])
      : undefined;
  }
}
