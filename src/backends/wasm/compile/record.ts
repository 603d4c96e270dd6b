// Runs each kernel's body once, with a launcher that records, and so turns a program into launches on places.
import {HAS_MACHINE_CODE} from '../../../codegen/target.js';
import {encodedOf, operandsOf, ownKernelOf, partsOf, peekPart} from '../../../compiler/calls.js';
import {isShort} from '../../../compiler/exactness.js';
import {lowerCalls} from '../../../compiler/fusion.js';
import {type MemoryPlan, planMemory} from '../../../compiler/memory-plan.js';
import {wholeView} from '../../../contracts/geometry/strided-view.js';
import {mapInputs} from '../../../core/contract.js';
import type {EncodedValues} from '../../../core/encoded.js';
import type {HostConfig} from '../../../core/kernel-forms.js';
import type {Call, Program, Value} from '../../../core/program.js';
import {sizeOf} from '../../../core/shapes.js';
import type {Tensor} from '../../../core/tensor.js';
import type {Work} from '../../../core/work.js';
import type {FormulaConfig} from '../elementwise.js';
import {
  type Address,
  type Fill,
  type HostStep,
  type JoinedCall,
  type Launch,
  Launcher,
  type Operand,
  type Origin,
  type Place,
  type Settings,
  wordAt,
} from '../launch.js';
import {runChain} from '../loops/elementwise.js';
import {stridedCopy} from '../loops/strided-copy.js';
import {blockSize, type Heap} from '../runtime/heap.js';

/** Memory that never changes once a program is set up. */
export interface FixedPlace extends Place {
  elements: number;
  /** A constant that it holds as it is. */
  constant?: Value;
  /** Set for an input that all steps of a loop share. It changes only between runs. */
  input?: number;
  table?: Int32Array | Float32Array;
  /** The constant that it is made from, its key in the weight store, and the launches that make it, if it is no table. */
  setup?: Steps & {source: FixedPlace; key: string};
}

/** Some launches, or JavaScript that reads an encoded weight and touches those addresses. */
interface Steps {
  launches: Launch[];
  reading?: {addresses: Address[]; run(heap: Heap): void};
}

/** What one call of the program does: its steps, or a cpu kernel's loops. */
export interface Stage extends Steps {
  call: Call;
  host?: HostConfig;
}

export interface Recording {
  stages: Stage[];
  arena: Place;
  arenaBytes: number;
  /** The places of the program's inputs and then its outputs. */
  ports: Place[];
  operandOf(value: Value): Operand;
}

export function isFixed(place: Place): place is FixedPlace {
  return 'elements' in place;
}

class Recorder extends Launcher {
  specializes = true;
  launches: Launch[] = [];
  reading: Steps['reading'];
  scratchBytes = 0;

  constructor(
    settings: Settings,
    private readonly scratchStart: Address,
    private readonly made: Map<Place, Map<string, FixedPlace>>,
  ) {
    super(settings);
  }

  protected add(launch: Launch): void {
    this.launches.push(launch);
  }

  onHost({place}: Address, addresses: Address[], step: HostStep): void {
    const weight = encodedOf((place as FixedPlace).constant?.constant as Tensor) as EncodedValues;
    this.reading = {addresses, run: (heap) => step(weight, heap, addresses.map(wordAt))};
  }

  scratch(elements: number): Address {
    const {place, offset} = this.scratchStart;
    const start = offset + this.scratchBytes / 4;
    this.scratchBytes += blockSize(4 * elements);
    return {place, offset: start};
  }

  table(table: Int32Array | Float32Array, from?: Origin): Address {
    const place: FixedPlace = {address: 0, elements: table.length, table};
    if (from) {
      const {place: source, offset} = from.source;
      place.setup = {source: source as FixedPlace, key: `${offset} ${from.key}`, launches: []};
    }
    return {place, offset: 0};
  }

  derived({place: source, offset}: Address, key: string, elements: number, fill: Fill): Address {
    if (!isFixed(source) || (!source.constant && source.input === undefined)) {
      const to = this.scratch(elements);
      fill(to, this);
      return to;
    }
    const known = this.made.get(source) ?? new Map<string, FixedPlace>();
    this.made.set(source, known);
    let place = known.get(`${offset} ${key}`);
    if (!place) {
      const setup = new Recorder(this, this.scratchStart, this.made);
      place = {address: 0, elements};
      setup.specializes = false;
      fill({place, offset: 0}, setup);
      place.setup = {source, key: `${offset} ${key}`, launches: setup.launches, reading: setup.reading};
      known.set(`${offset} ${key}`, place);
    }
    return {place, offset: 0};
  }
}

export function configOf({kernelName}: Call): Partial<FormulaConfig & HostConfig> {
  return ownKernelOf(kernelName) ?? {};
}

/** Where a call that is not elementwise stores its result, with the epilogue that it applies first. */
export function outputOf(call: Call, operandOf: (value: Value) => Operand): Operand {
  const epilogue = lowerCalls(call.epilogue ?? [], operandOf, call.outputs[0]);
  return {...operandOf((call.epilogue?.at(-1) ?? call).outputs[0]), epilogue};
}

/** Launches a call with its epilogue. `places` has the results of an elementwise chain that are read later. */
export function launchCall(
  launcher: Launcher,
  call: JoinedCall,
  operandOf: (value: Value) => Operand,
  places?: MemoryPlan['places'],
): void {
  if (HAS_MACHINE_CODE && call.launch) return call.launch(launcher, operandOf);
  const {body, formula, contract} = configOf(call);
  const inputs = contract?.shapeOnly ? {} : mapInputs(call.inputs, operandOf);
  if (!call.epilogue?.length) return body?.(inputs, call.attrs, call.outputs.map(operandOf), launcher);
  if (!formula) return body?.(inputs, call.attrs, [outputOf(call, operandOf)], launcher);

  const results = partsOf(call).map(({outputs}) => outputs[0]);
  const stored = results.filter((value) => places?.has(value) ?? true);
  const references = stored.map((value) => ~results.indexOf(value));
  runChain(launcher, lowerCalls(partsOf(call), operandOf), references, stored.map(operandOf));
}

/** Launches any call of a program that has no `hostKernelOf`. */
export function launchStage(...args: Parameters<typeof launchCall>): void {
  const [launcher, call, operandOf] = args;
  const {body, contract} = configOf(call);
  if (call.outputs.every(({shape}) => sizeOf(shape) === 0)) return;
  const [out] = call.outputs;
  if (contract?.view)
    stridedCopy(launcher, operandOf(operandsOf(call)[0]), wholeView(out.shape), operandOf(out));
  else if (body) launchCall(...args);
}

/** The cpu kernel whose loops do a call, if it launches nothing. */
export function hostKernelOf(call: Call): HostConfig | undefined {
  const config = configOf(call);
  return !config.body && config.onHost ? (config as HostConfig) : undefined;
}

/**
 * Plans a program's memory and records its launches. Without `readsConstants`, they hold for any values of those.
 * The inputs from `firstShared` on are the same in each step of a loop, so what is packed of them is packed once.
 */
export function* record(
  program: Program,
  settings: Settings,
  readsConstants = true,
  firstShared = Infinity,
): Work<Recording> {
  program = settings.join?.(program) ?? program;
  const arena = {address: 0};
  const bases = new Map<Value, Place>(
    [...program.inputs, ...program.outputs].map((value) => [value, {address: 0}]),
  );
  const ports = [...bases.values()];
  for (let input = firstShared; input < program.inputs.length; input++)
    Object.assign(ports[input], {elements: 0, input});
  const made = new Map<Place, Map<string, FixedPlace>>();
  let plan: MemoryPlan | undefined = undefined;

  const operandOf = (value: Value): Operand => {
    const {base, offset} = plan?.places.get(value) ?? {base: value, offset: 0};
    const constant = base?.constant;
    if (constant && !bases.has(base)) {
      const place: FixedPlace = {address: 0, elements: sizeOf(base.shape), constant: base};
      bases.set(base, place);
    }
    return {
      shape: value.shape,
      dtype: value.dtype,
      place: (base && bases.get(base)) ?? arena,
      offset: offset / 4,
      isConstant: constant !== undefined,
      isTrained: constant && (() => !isShort(constant)),
      read:
        constant && readsConstants
          ? (first = 0, count = sizeOf(value.shape)) => peekPart(constant, offset / 4 + first, count)
          : undefined,
      form:
        constant && readsConstants && constant.size === sizeOf(value.shape)
          ? encodedOf(constant)?.form
          : undefined,
    };
  };
  const recordCall = (call: Call): Recorder => {
    const recorder = new Recorder(settings, {place: arena, offset: (plan?.scratch.get(call) ?? 0) / 4}, made);
    launchStage(recorder, call, operandOf, plan?.places);
    return recorder;
  };

  // The plan needs each call's scratch, and the launches need the plan: so bodies run twice, first to measure.
  const scratch = new Map<Call, number>();
  for (const call of program.calls) {
    yield;
    if (!configOf(call).formula) scratch.set(call, recordCall(call).scratchBytes);
  }
  plan = planMemory(program, {
    alignment: blockSize(1),
    scratchBytes: (call) => scratch.get(call) ?? 0,
    canOverwrite: (call) => configOf(call).fusion !== undefined,
  });
  const {free, arenaBytes} = plan;
  const stages: Stage[] = [];
  for (const call of program.calls.filter((one) => !free.has(one))) {
    yield;
    const {launches, reading} = recordCall(call);
    stages.push({call, launches, reading, host: hostKernelOf(call)});
  }
  return {stages, arena, arenaBytes, ports, operandOf};
}
