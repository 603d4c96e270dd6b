import {fail} from '../core/errors.js';
import {showShape} from '../core/shapes.js';
import {isAnyTensor, type Tensor} from '../core/tensor.js';
import {type Edge, findEdge, type Graph, type Port, type PortInfo} from './graph.js';

export function describePort({node, info}: Edge & Pick<Port, 'info'>): PortInfo {
  const {shape, dtype} = info ?? ((node.op.startsWith('Placeholder') ? node.attrs : {}) as PortInfo);
  return {name: node.name, ...info, shape: shape?.slice(), dtype};
}

/** The port, the value or the node that a caller means by a name. */
export function resolveName(
  {nodes, values, aliases}: Graph,
  ports: Port[],
  name: string,
  role: string,
): Edge {
  return (
    ports.find(({key}) => key === name) ??
    aliases?.[role].get(name) ??
    values?.get(name) ??
    findEdge(nodes, name) ??
    fail(
      `the model has no ${role} or node '${name}'. Its ${role}s are: ${ports.map(({key}) => key).join(', ')}.`,
    )
  );
}

/** Refuses a tensor that an input cannot take. */
export function checkInput(edge: Edge, tensor: Tensor): void {
  const {name, shape, dtype, declaredType} = describePort(edge);
  if (!isAnyTensor(tensor) || tensor.isDisposed) {
    fail(`the input '${name}' must be a tensor that is not disposed.`);
  }
  // The runtimes of ONNX and .tflite take a list of one for a scalar, and their users rely on that.
  const isScalar = declaredType && shape?.length === 0 && tensor.size === 1;
  if (
    shape &&
    !isScalar &&
    (shape.length !== tensor.rank ||
      shape.some((length, axis) => length >= 0 && length !== tensor.shape[axis]))
  ) {
    fail(`the input '${name}' must have the shape ${showShape(shape)}, but has ${showShape(tensor.shape)}.`);
  }
  if (dtype && dtype !== tensor.dtype) fail(`the input '${name}' must be ${dtype}, but is ${tensor.dtype}.`);
}
