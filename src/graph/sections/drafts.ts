// The programs of one kind of section. They are drafts, which generate no code, and take the weights of a layer as inputs.
import {contractOf, operandsOf} from '../../compiler/calls.js';
import type {Compiled} from '../../compiler/compile.js';
import {type Cached, ProgramCache, runCached} from '../../compiler/program-cache.js';
import {isTraced, type Tracer} from '../../compiler/tracer.js';
import type {Value} from '../../core/program.js';
import {sizeOf} from '../../core/shapes.js';
import {state} from '../../core/state.js';
import type {Tensor} from '../../core/tensor.js';
import type {Outputs, Run} from '../executor.js';
import type {Frame} from '../interpreter.js';
import type {Source} from '../plan.js';
import {type DraftObserver, isSameSource, traceStretch} from '../stretches/trace.js';
import {findGrowth, type Growth, noteGrowth} from './growth.js';
import {describeValues, isSmall, type Kind, type Section} from './kinds.js';
import {Series, type Sighting, sightingsOf} from './series.js';

/** The drafts that one kind keeps. */
const MAX_DRAFTS = 128;
/** A series that has not formed after this many traces is not expected to. */
const HOPEFUL_TRACES = 5;
/** What is made of weights alone is made again in each run, up to this size. */
const MAX_REWORKED = 2 ** 14;

/** Starts the description of tensors that is by their values. */
const KNOWN = '=';

/** One run's tensors, and how keys describe those of each slot. */
export class Pass {
  readonly descriptions = new Map<number, string>();

  constructor(
    readonly frame: Frame,
    readonly run: Run,
  ) {}

  describe(slot: number): string {
    let description = this.descriptions.get(slot);
    if (!description) {
      description = `${this.frame.slots[slot]?.map((tensor) => tensor && `${tensor.dtype}[${tensor.shape}]`)};`;
      this.descriptions.set(slot, description);
    }
    return description;
  }
}

/** Small tensors that follow from shapes alone are described by their values, and are constants of the sections after. */
function describeKnown(outputs: Outputs | undefined): string | undefined {
  return outputs?.every((tensor) => !tensor || (!isTraced(tensor) && isSmall(tensor)))
    ? `${KNOWN}${outputs.map((tensor) => tensor && describeValues(tensor))};`
    : undefined;
}

/** A section's program. Its slots are places among those of any section of its kind. */
export interface Draft extends Cached {
  compiled: Compiled;
  inputs: Source[];
  /** For each slot that it fills, which result each output is, and their description once it is known. */
  results: {slot: number; positions?: (number | undefined)[]; description?: string}[];
  growths: Growth[];
  /** How often the steps that it does read each slot which a frame may own. */
  uses: [slot: number, times: number][];
  /** The steps that are interpreted after it. */
  left: number[];
}

/** Says whether a trace draws numbers, of which each node has its own sequence, or would rework weights in every run. */
function needsOwnProgram({sources, calls}: Tracer, weights: Value[]): boolean {
  const fixed = new Set(weights);
  for (const call of calls) {
    if (!operandsOf(call).every((value) => value.constant || fixed.has(value))) continue;
    for (const value of call.outputs) fixed.add(value);
    if (!contractOf(call)?.view && call.outputs.some(({shape}) => sizeOf(shape) > MAX_REWORKED)) return true;
  }
  return sources.size > 0;
}

/** Runs a draft for a section, and says whether there was memory for it. */
export function runDraft(draft: Draft, {slots}: Section, pass: Pass): boolean {
  const {frame, descriptions} = pass;
  const inputs = draft.inputs.map(({slot, index}) => frame.slots[slots[slot]]?.[index] as Tensor);
  const tensors = runCached(draft.compiled, inputs);
  if (!tensors) return false;
  for (const growth of draft.growths) noteGrowth(growth, inputs, tensors);
  for (const result of draft.results) {
    const slot = slots[result.slot];
    frame.set(
      slot,
      result.positions?.map((position) => tensors[position as number]),
    );
    descriptions.set(slot, (result.description ??= pass.describe(slot)));
  }
  for (const [slot, times] of draft.uses) frame.use(slots[slot], times);
  return true;
}

export class Drafts {
  /** The inputs whose values some draft has read. */
  readonly reads: Source[] = [];
  /** Set where each section needs a program of its own. */
  isApart = false;
  private readonly cache: ProgramCache<Draft>;
  private readonly series = new Series();
  /** The draft that the series goes on from, and the backend that it is for. */
  private origin?: {draft: Draft; backend: unknown};
  /** The results of the last trace that followed from shapes alone. */
  private known?: number[];
  private traces = 0;

  /** @param isDeep Whether the plan has too many nodes to interpret. Any other gains only where its shapes come again. */
  constructor(
    private readonly kind: Kind,
    private readonly isDeep: boolean,
  ) {
    this.cache = new ProgramCache(MAX_DRAFTS, isDeep ? Infinity : 0);
  }

  /** The draft for a section's inputs, or nothing if it should be interpreted. */
  obtain(section: Section, pass: Pass): Draft | undefined {
    const keyOf = (): string => this.keyOf(section, pass);
    // A section that is like no other is quicker interpreted than traced for shapes that may not come again.
    const wait = Number(this.kind.sections.length === 1 && this.traces >= HOPEFUL_TRACES && !this.origin);
    return this.cache.obtain(keyOf, wait, () => this.follow(keyOf()) ?? this.trace(section, pass));
  }

  /** Describes the results of a section that was interpreted as its draft would. */
  noteKnown({slots}: Section, {frame, descriptions}: Pass): void {
    for (const place of this.known ?? []) {
      const description = describeKnown(frame.slots[slots[place]]);
      if (description) descriptions.set(slots[place], description);
    }
  }

  private keyOf({slots, varying}: Section, pass: Pass): string {
    let key = this.isApart ? `${slots.at(-1)} ` : '';
    for (const place of varying) key += pass.describe(slots[place]);
    for (const {slot, index} of this.reads) {
      const tensor = pass.frame.get({slot: slots[slot], index});
      key += tensor && isSmall(tensor) ? describeValues(tensor) : '-';
    }
    return key;
  }

  private follow(key: string): Draft | undefined {
    const {draft, backend} = this.origin ?? {};
    const program = backend === state.backend && !draft?.compiled.isStale() && this.series.programFor(key);
    if (!program || !draft?.compiled.source) return undefined;
    const results = draft.results.map((result) =>
      result.description?.[0] === KNOWN ? result : {...result, description: undefined},
    );
    return {...draft, compiled: draft.compiled.source.build(program), results};
  }

  private trace(section: Section, pass: Pass): Draft {
    this.traces++;
    const {steps, slots, varying, fetches} = section;
    const {common, sections} = this.kind;
    const places = new Map(slots.map((slot, place) => [slot, place]));
    const placeOf = (slot: number): number => places.get(slot) as number;
    const placed = ({slot, index}: Source): Source => ({slot: placeOf(slot), index});
    const isWeight = (slot: number): boolean => !varying.includes(placeOf(slot));
    const fixed = slots
      .slice(0, -steps.length)
      .filter((slot, place) =>
        isWeight(slot) ? this.isApart || common.has(place) : pass.describe(slot)[0] === KNOWN,
      );

    let isTied = false;
    let growths: Growth[] = [];
    let results: Draft['results'] = [];
    let sightings: Sighting[] | undefined;
    const observe: DraftObserver = (tracer, stretch, tensors, traced) => {
      isTied = needsOwnProgram(
        tracer,
        tracer.inputs.filter((_, at) => isWeight(stretch.inputs[at].slot)),
      );
      growths = findGrowth(tracer, tensors);
      results = stretch.results.map(([slot, positions]) => ({
        slot: placeOf(slot),
        positions,
        description: describeKnown(positions?.map((position) => tensors[position as number])),
      }));
      const mayFollow =
        this.isDeep && !isTied && !this.isApart && this.reads.length + stretch.reads.length === 0;
      if (mayFollow && stretch.traced.length === steps.length) sightings = sightingsOf(steps, traced);
    };
    const stretch = traceStretch({steps, fixed: new Set(fixed)}, [], fetches, pass.frame, pass.run, observe);
    const {compiled} = stretch;
    if (isTied && !this.isApart && sections.length > 1) {
      compiled.dispose();
      this.isApart = true;
      return this.trace(section, pass);
    }
    for (const read of stretch.reads.map(placed))
      if (!this.reads.some((other) => isSameSource(read, other))) this.reads.push(read);
    this.known = results.flatMap(({slot, description}) => (description ? slot : []));

    const traced = new Set(stretch.traced);
    const uses = new Map([...varying, ...results.map(({slot}) => slot)].map((place) => [place, 0]));
    for (const {slot} of stretch.traced.flatMap(({sources}) => sources.map(placed)))
      if (uses.has(slot)) uses.set(slot, (uses.get(slot) as number) + 1);
    const left = [...steps.keys()].filter((at) => !traced.has(steps[at]));
    const draft = {compiled, inputs: stretch.inputs.map(placed), results, growths, uses: [...uses], left};
    const whole = compiled.source?.whole;
    if (
      sightings &&
      whole &&
      this.series.add(this.keyOf(section, pass), whole, steps, sightings, pass.run.context)
    )
      this.origin = {draft, backend: state.backend};
    return draft;
  }

  dispose(): void {
    this.cache.clear();
    this.series.dispose();
  }
}
