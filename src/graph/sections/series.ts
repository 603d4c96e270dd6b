// Tracing a section for each new length would take a decoder as long as its step. But if three traces differ only in numbers
// that lie on one line, the next program on that line is the last with those numbers moved. That holds while each node
// that sees such a number is one that the format says `growsEvenly`, and none of its comparisons comes out the other way.
import {allOperandsOf, describeAttributes, peek} from '../../compiler/calls.js';
import {release, retain} from '../../compiler/replay.js';
import {isTraced} from '../../compiler/tracer.js';
import {weightOf} from '../../compiler/weight-store.js';
import {mapInputs} from '../../core/contract.js';
import type {Call, Program, Value} from '../../core/program.js';
import type {Tensor} from '../../core/tensor.js';
import type {TensorInfo} from '../../core/types.js';
import type {Growing, Model} from '../executor.js';
import type {Frame} from '../interpreter.js';
import type {Step} from '../plan.js';
import {describeValues, isSmall} from './kinds.js';

const SAMPLES = 3;

/** Some numbers, and all else about the thing that they were taken from. */
interface Numbered {
  form: string;
  numbers: number[];
}

/** What one step saw and gave in a trace. */
export interface Sighting {
  operands: (Numbered & {values?: number[]})[];
  outputs: Numbered[];
  isKnown: boolean;
}

interface Sample {
  key: Numbered;
  program: Numbered;
  sightings: Sighting[];
}

function describeConstant(tensor: TensorInfo): string {
  return isSmall(tensor) ? describeValues(tensor) : `${weightOf(tensor.dataId).id}`;
}

function sight(tensor: Tensor | undefined): Sighting['operands'][0] {
  if (!tensor) return {form: '-', numbers: []};
  const form = `${tensor.dtype}${tensor.rank}`;
  if (isTraced(tensor)) return {form, numbers: tensor.shape};
  if (tensor.dtype === 'float32' || !isSmall(tensor))
    return {form: form + describeConstant(tensor), numbers: tensor.shape};
  const values = [...peek(tensor)];
  return {form: `${form}=${tensor.shape}`, numbers: values, values};
}

/** Notes what each step has seen, while the trace's tensors are alive. */
export function sightingsOf(steps: Step[], slots: Frame['slots']): Sighting[] {
  return steps.map(({slot, sources}) => ({
    operands: sources.map((source) => sight(slots[source.slot]?.[source.index])),
    outputs: slots[slot]?.map(sight) ?? [],
    isKnown: Boolean(slots[slot]?.some((tensor) => tensor && !isTraced(tensor))),
  }));
}

function numbersOfKey(key: string): Numbered {
  const numbers: number[] = [];
  return {form: key.replace(/-?\d+/g, (digits) => (numbers.push(Number(digits)), '#')), numbers};
}

/** A program with each number of its shapes and attributes converted, in a fixed order. Constants stay. */
function mapNumbers(program: Program, convert: (number: number) => number): [Program, Map<Value, Value>] {
  const values = new Map<Value, Value>();
  const valueOf = (value: Value): Value => {
    if (!values.has(value))
      values.set(value, value.constant ? value : {...value, shape: value.shape.map(convert)});
    return values.get(value) as Value;
  };
  const attributeOf = (given: unknown): unknown =>
    typeof given === 'number' ? convert(given) : Array.isArray(given) ? given.map(attributeOf) : given;
  const callOf = (call: Call): Call => ({
    ...call,
    inputs: mapInputs(call.inputs, valueOf),
    attrs: mapInputs(call.attrs, attributeOf) as Call['attrs'],
    outputs: call.outputs.map(valueOf),
    epilogue: call.epilogue?.map(callOf),
  });
  const {inputs, calls, outputs} = program;
  return [{inputs: inputs.map(valueOf), calls: calls.map(callOf), outputs: outputs.map(valueOf)}, values];
}

function numbersOfProgram(program: Program): Numbered {
  const numbers: number[] = [];
  const [{inputs, calls, outputs}, values] = mapNumbers(program, (number) => (numbers.push(number), 0));
  const names = new Map([...values.values()].map((value, at) => [value, at]));
  const nameOf = (value: Value): string =>
    `${names.get(value)} ${value.dtype}${value.shape} ${value.constant ? describeConstant(value.constant) : ''}`;
  const describe = (call: Call): unknown => [
    call.kernelName,
    mapInputs(call.inputs, nameOf),
    call.attrs,
    call.outputs.map(nameOf),
    call.epilogue?.map(describe),
  ];
  return {form: describeAttributes([inputs.map(nameOf), calls.map(describe), outputs.map(nameOf)]), numbers};
}

function greatestDivisor(a: number, b: number): number {
  return b === 0 ? Math.abs(a) : greatestDivisor(b, a % b);
}

/** A line through the last sample, which is at 0. It holds between `low` and `high`, but not at them. */
interface Line {
  key: Numbered;
  keySlopes: number[];
  program: Program;
  slopes: number[];
  low: number;
  high: number;
}

function fitLine(
  samples: Sample[],
  steps: Step[],
  growsEvenly: Model['growsEvenly'],
): Omit<Line, 'program'> | undefined {
  const last = samples[SAMPLES - 1];
  const pivot = last.key.numbers.findIndex((number, at) => number !== samples[0].key.numbers[at]);
  const distances = samples.map(({key}) => key.numbers[pivot] - last.key.numbers[pivot]);
  if (new Set(distances).size < SAMPLES) return undefined;
  const places = distances.map((distance) => distance / distances.reduce(greatestDivisor));
  /** How each number moves, if all move by whole steps along the line. */
  const slopesOf = (pick: (sample: Sample) => Numbered | undefined): number[] | undefined => {
    const all = samples.map(pick);
    const [first, , end] = all;
    if (!first || !end || all.some((each) => each?.form !== end.form)) return undefined;
    const slopes = end.numbers.map((number, at) =>
      Object.is(first.numbers[at], number) ? 0 : (first.numbers[at] - number) / places[0],
    );
    const fits = (number: number, at: number, place: number): boolean =>
      slopes[at]
        ? Number.isInteger(slopes[at]) && number === end.numbers[at] + slopes[at] * place
        : Object.is(number, end.numbers[at]);
    return all.every((each, which) => each?.numbers.every((number, at) => fits(number, at, places[which])))
      ? slopes
      : undefined;
  };

  let [low, high] = [-Infinity, Infinity];
  /** Keeps the line on the side of the samples on which `gap + slope * place` is not 0. */
  const avoid = (gap: number, slope: number): void => {
    if (slope && -gap / slope >= 0) high = Math.min(high, -gap / slope);
    else if (slope) low = Math.max(low, -gap / slope);
  };
  for (const [at, {operands, outputs, isKnown}] of last.sightings.entries()) {
    const slopes = [...operands, ...outputs].map((_, which) =>
      slopesOf(({sightings}) => [...sightings[at].operands, ...sightings[at].outputs][which]),
    );
    if (slopes.includes(undefined)) return undefined;
    const moves = slopes.map((each) => Boolean(each?.some(Boolean)));
    if (!moves.includes(true)) continue;
    const growing: Growing = {isKnown, moves, values: operands.map(({values}) => values)};
    const verdict = growsEvenly?.(steps[at].node, growing);
    if (!verdict) return undefined;
    const terms = [...operands, ...outputs].flatMap(({numbers}, which) =>
      numbers.map((number, index) => ({which, number, slope: slopes[which]?.[index] as number})),
    );
    const compared = verdict === 'compares' ? terms.filter(({which}) => which < operands.length) : [];
    for (const {which, number, slope} of terms.filter((term) => term.slope)) {
      // These three mean something else than a length: none, any, and the rest.
      for (const special of [0, 1, -1]) avoid(number - special, slope);
      for (const other of which < operands.length ? compared : [])
        for (const sign of other.which === which ? [] : [1, -1])
          avoid(number - sign * other.number, slope - sign * other.slope);
    }
  }
  const [keySlopes, slopes] = [slopesOf(({key}) => key), slopesOf(({program}) => program)];
  const isInside = places.every((place) => low < place && place < high);
  return keySlopes && slopes && isInside ? {key: last.key, keySlopes, slopes, low, high} : undefined;
}

/** The traces of one kind of section. */
export class Series {
  private samples: Sample[] = [];
  private line?: Line;
  private held: TensorInfo[] = [];

  /** Notes a trace, and says whether programs now follow from it. */
  add(key: string, program: Program, steps: Step[], sightings: Sighting[], {growsEvenly}: Model): boolean {
    this.samples = [
      ...this.samples,
      {key: numbersOfKey(key), program: numbersOfProgram(program), sightings},
    ].slice(-SAMPLES);
    const line = this.samples.length === SAMPLES && fitLine(this.samples, steps, growsEvenly);
    if (!line) return false;
    this.dispose();
    this.line = {...line, program};
    const values = [...program.calls.flatMap(allOperandsOf), ...program.outputs];
    this.held = values.flatMap(({constant}) => (constant ? retain(constant) : []));
    return true;
  }

  /** The program for a key that lies on the line. */
  programFor(key: string): Program | undefined {
    if (!this.line) return undefined;
    const {key: known, keySlopes, program, slopes, low, high} = this.line;
    const {form, numbers} = numbersOfKey(key);
    const pivot = keySlopes.findIndex(Boolean);
    const place = (numbers[pivot] - known.numbers[pivot]) / keySlopes[pivot];
    const isOnLine =
      form === known.form &&
      numbers.every((number, at) => number === known.numbers[at] + keySlopes[at] * place);
    if (!isOnLine || !Number.isInteger(place) || place <= low || place >= high) return undefined;
    let at = 0;
    return mapNumbers(program, (number) => (slopes[at++] ? number + slopes[at - 1] * place : number))[0];
  }

  dispose(): void {
    this.line = undefined;
    this.held.splice(0).forEach(release);
  }
}
