// From a program's calls to dispatches.
import {operandsOf, ownKernelOf, partsOf, readersIn} from '../../../compiler/calls.js';
import {lowerCalls} from '../../../compiler/fusion.js';
import {mapInputs} from '../../../core/contract.js';
import type {FillingConfig} from '../../../core/kernel-forms.js';
import type {Call, Program, Value} from '../../../core/program.js';
import {sizeOf} from '../../../core/shapes.js';
import type {Formula} from '../../../formulas/expression.js';
import {MAX_TENSORS, tensorsOf} from '../code/chain.js';
import {type Abilities, type Dispatch, takeDispatches} from '../dispatch.js';
import {type Block, type Operand, temporary} from '../operand.js';
import {computeChain} from '../routines/elementwise.js';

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

  /** Computes elementwise calls in as few passes as the limit on tensors and the results that others read allow. */
  const runMembers = (call: Call, members: Call[]): void => {
    // For each result that is not stored, the calls that give it from what is.
    const pending = new Map<Value, Call[]>();
    const callsFor = (part: Call): Call[] => [
      ...new Set(operandsOf(part).flatMap((value) => pending.get(value) ?? [])),
      part,
    ];
    const store = (value: Value): void => {
      const calls = pending.get(value);
      if (calls) computeChain(lowerCalls(calls, operandOf), operandOf(value));
      pending.delete(value);
    };
    for (const part of members) {
      if (tensorsOf(lowerCalls(callsFor(part), operandOf)).length > MAX_TENSORS)
        operandsOf(part).forEach(store);
      const [result] = part.outputs;
      pending.set(result, callsFor(part));
      if (readers.get(result)?.some((reader) => reader !== call)) store(result);
    }
  };

  const runHead = (call: Call, body: FillingConfig<Operand>['body']): void => {
    const {inputs, attrs, outputs, epilogue: members = []} = call;
    const [last] = (members.at(-1) ?? call).outputs;
    const epilogue = lowerCalls(members, operandOf, outputs[0]);
    const fuses = members.length > 0 && tensorsOf(epilogue, true).length <= MAX_TENSORS;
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
    if (contract?.view) operands.set(first, {...operandOf(operandsOf(call)[0]), shape: first.shape});
    else if (!body) return {call};
    const isIdle = !body || call.outputs.every(({shape}) => sizeOf(shape) === 0);
    if (!isIdle && formula) runMembers(call, partsOf(call));
    else if (!isIdle) runHead(call, body);
    const blocks = partsOf(call).flatMap(({outputs}) => outputs.map((value) => operandOf(value).block));
    return {call, dispatches: takeDispatches(blocks, abilities)};
  });
  return {stages, operandOf};
}
