import {fail} from '../core/errors.js';
import {dispose} from '../core/scopes.js';
import {state} from '../core/state.js';
import {Tensor} from '../core/tensor.js';
import {eager, type Outputs, registry, type Task} from './executor.js';

type AttributeValue =
  string | string[] | number | number[] | number[][] | boolean | boolean[] | Tensor | Tensor[];

/** A node, as a custom op sees it. Text in attributes is in lower case, as ops take it. */
export interface GraphNode {
  inputs: Tensor[];
  attrs: Record<string, AttributeValue>;
}

/** Computes a custom op. One that returns a promise needs `executeAsync`. */
export type OpExecutor = (node: GraphNode) => Tensor | Tensor[] | Promise<Tensor | Tensor[]>;

function lowerCase(value: unknown): unknown {
  return typeof value === 'string'
    ? value.toLowerCase()
    : Array.isArray(value)
      ? value.map(lowerCase)
      : value;
}

function checked(result: Tensor | Tensor[]): Tensor[] {
  const outputs = [result].flat();
  return outputs.every((output) => output instanceof Tensor)
    ? outputs
    : fail('a custom op must return tensors.');
}

/** Adds an op to those that graph models can run, or replaces one. It is called on each run, never compiled. The name of an ONNX op starts with its domain, as in `ai.onnx.Relu`. */
export function registerOp(name: string, opFunc: OpExecutor): void {
  const executor = eager<object>([], (inputs, attributes, run) => {
    const attrs = Object.fromEntries(
      Object.entries(attributes).map(([key, value]) => [key, lowerCase(value)]),
    );
    const firstNewId = state.nextTensorId;
    const firstTracked = state.tracked.length;
    const result = opFunc({inputs, attrs: attrs as GraphNode['attrs']});
    if (!('then' in result)) return checked(result);
    if (!run.isAsync) {
      result.then(dispose, () => undefined);
      fail('it returned a promise, so run the model with executeAsync.');
    }
    // The op goes on using the tensors that it has made so far, so they outlive the step's scope.
    return awaited(result, firstNewId, state.tracked.splice(firstTracked) as Tensor[]);
  });
  registry.custom.set(name, executor);
  registry.version++;
}

function* awaited(result: Promise<Tensor | Tensor[]>, firstNewId: number, made: Tensor[]): Task<Outputs> {
  let outputs: Tensor[] = [];
  try {
    outputs = checked((yield result) as Tensor | Tensor[]);
    return outputs.map((tensor) => (tensor.id < firstNewId || tensor.kept ? tensor.clone() : tensor));
  } finally {
    dispose(made.filter((tensor) => !tensor.kept && !outputs.includes(tensor)));
  }
}

/** Removes an op that `registerOp` has added. */
export function deregisterOp(name: string): void {
  registry.custom.delete(name);
  registry.version++;
}
