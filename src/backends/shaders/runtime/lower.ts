// From a program's calls to dispatches.
import {ownKernelOf, partsOf, readersIn} from '../../../compiler/calls.js';
import {listInputs, mapInputs} from '../../../core/contract.js';
import type {FillingConfig} from '../../../core/kernel-forms.js';
import type {Call, Program, Value} from '../../../core/program.js';
import {sizeOf} from '../../../core/shapes.js';
import type {Formula} from '../../../formulas/expression.js';
import {MAX_TENSORS, type Step, stepOf, tensorsOf, type Term} from '../code/chain.js';
import {type Block, type Dispatch, type Operand, record, temporary} from '../dispatch.js';
import {computeTerm} from '../routines/elementwise.js';
import type {Abilities} from './driver.js';

/** A program as dispatches, between which lie the calls that run on the host. */
export interface Lowered {
  stages: {call: Call; dispatches?: Dispatch[]}[];
  operandOf(value: Value): Operand;
}

function configOf(call: Call): Partial<FillingConfig<Operand> & {formula: Formula}> {
  return ownKernelOf(call.kernelName) ?? {};
}

export function lower(program: Program, abilities: Abilities): Lowered {
  const readers = readersIn(program);
  const operands = new Map<Value, Operand>();
  const operandOf = (value: Value): Operand => {
    const {shape, dtype, constant} = value;
    if (!operands.has(value))
      operands.set(
        value,
        constant ? {shape, dtype, block: constant.dataId as Block} : temporary(shape, dtype),
      );
    return operands.get(value) as Operand;
  };

  /** A call as a step, which takes in the steps of those of its inputs that are not stored. */
  const stepFor = (part: Call, pending: Map<Value, Term>): Step => {
    const inputs = mapInputs(part.inputs, (value) => pending.get(value) ?? operandOf(value));
    return stepOf(
      configOf(part).formula as Formula,
      inputs as Record<string, Term>,
      part.attrs,
      part.outputs[0].dtype,
    );
  };

  /** Computes elementwise calls in as few passes as the limit on tensors and the results that others read allow. */
  const runMembers = (call: Call, members: Call[]): void => {
    const pending = new Map<Value, Term>();
    const store = (value: Value): void => {
      const term = pending.get(value);
      if (pending.delete(value)) computeTerm(term as Term, operandOf(value));
    };
    for (const part of members) {
      if (tensorsOf(stepFor(part, pending)).length > MAX_TENSORS) listInputs(part.inputs).forEach(store);
      const [result] = part.outputs;
      pending.set(result, stepFor(part, pending));
      if (readers.get(result)?.some((reader) => reader !== call)) store(result);
    }
  };

  const runHead = (call: Call, body: FillingConfig<Operand>['body']): void => {
    const {inputs, attrs, outputs, epilogue: members = []} = call;
    const pending = new Map<Value, Term>([[outputs[0], {dtype: outputs[0].dtype, isHead: true}]]);
    for (const part of members) pending.set(part.outputs[0], stepFor(part, pending));
    const [last] = (members.at(-1) ?? call).outputs;
    const epilogue = pending.get(last) as Step;
    const fuses = members.length > 0 && tensorsOf(epilogue).length <= MAX_TENSORS;
    body(
      mapInputs(inputs, operandOf),
      attrs,
      fuses ? [{...operandOf(last), epilogue}] : outputs.map(operandOf),
    );
    if (!fuses) runMembers(call, members);
  };

  const stages = program.calls.map((call) => {
    const {body, formula, contract} = configOf(call);
    const [first] = call.outputs;
    if (contract?.view) operands.set(first, {...operandOf(listInputs(call.inputs)[0]), shape: first.shape});
    else if (!body) return {call};
    const isIdle = !body || call.outputs.every(({shape}) => sizeOf(shape) === 0);
    const run = (): void =>
      isIdle ? undefined : formula ? runMembers(call, partsOf(call)) : runHead(call, body);
    return {call, dispatches: record(abilities, run)};
  });
  return {stages, operandOf};
}
