import {type AnyContract, type Attributes, type Inputs, mapInputs, outputsOf} from '../core/contract.js';
import {Reshape} from '../core/contracts.js';
import type {Call, Program, Value} from '../core/program.js';
import {sameShape} from '../core/shapes.js';
import type {Tensor} from '../core/tensor.js';
import type {Spec} from '../core/types.js';
import {contractOf, operandsOf} from './calls.js';
import {dropDeadCalls} from './passes/dead-calls.js';

/** A tensor as a constant. It must outlive the program. */
export function constantOf(constant: Tensor): Value {
  return {shape: constant.shape, dtype: constant.dtype, constant};
}

/** The program that a pass is writing. */
export class Editor {
  readonly calls: Call[] = [];
  /** Put on the calls that are added. */
  labels?: string[];
  private readonly steps = new Map<Value, number>();
  readonly replacements = new Map<Value, Value>();

  /** The place of the call that makes a value, or -1. */
  stepOf(value: Value): number {
    return this.steps.get(value) ?? -1;
  }

  producerOf(value: Value): Call | undefined {
    return this.calls[this.stepOf(value)];
  }

  /** What a value is a view of, or else the value. */
  viewedBy(value: Value): Value {
    const producer = this.producerOf(value);
    return contractOf(producer)?.view ? operandsOf(producer as Call)[0] : value;
  }

  keep(call: Call): Value[] {
    for (const value of call.outputs) this.steps.set(value, this.calls.length);
    this.calls.push(call);
    return call.outputs;
  }

  /** Adds a call, and gives its outputs. */
  add(kernelName: string, inputs: Inputs<Value>, attrs: Attributes): Value[] {
    const call: Call = {kernelName, inputs, attrs, outputs: [], labels: this.labels};
    const specs = outputsOf(contractOf(call) as AnyContract, inputs, attrs) as Spec[];
    return this.keep({...call, outputs: specs.map(({shape, dtype}) => ({shape, dtype}))});
  }

  /** A value in another shape, through one view at most. */
  reshape(value: Value, shape: number[]): Value {
    const x = this.viewedBy(value);
    if (sameShape(x.shape, shape)) return x;
    return x.constant ? constantOf(x.constant.reshape(shape)) : this.add(Reshape.name, {x}, {shape})[0];
  }

  /** Makes later calls read `by` in place of `value`. */
  replace(value: Value, by: Value): void {
    this.replacements.set(value, by);
  }

  readonly current = (value: Value): Value => this.replacements.get(value) ?? value;
}

/** Shows each call, with its inputs as replaced so far, to `rule`. Calls that are left unread are dropped. */
export function rewrite(program: Program, rule: (call: Call, editor: Editor) => void): Program {
  const editor = new Editor();
  const {replacements, current} = editor;
  for (let call of program.calls) {
    if (replacements.size > 0) call = {...call, inputs: mapInputs(call.inputs, current)};
    editor.keep(call);
    editor.labels = call.labels;
    rule(call, editor);
  }
  if (replacements.size === 0) return program;
  return dropDeadCalls({...program, calls: editor.calls, outputs: program.outputs.map(current)});
}
