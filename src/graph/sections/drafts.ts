// Runs a plan whose shapes keep changing. Each kind of section is traced once for its shapes, whatever the number of
// layers, to a draft: a program that generates no code. Nodes that only work out shapes are then not visited again.
import {contractOf, operandsOf} from '../../compiler/calls.js';
import type {Compiled} from '../../compiler/compile.js';
import {type Cached, isKept, ProgramCache, runCached} from '../../compiler/program-cache.js';
import {release} from '../../compiler/replay.js';
import {isTraced, type Tracer} from '../../compiler/tracer.js';
import {MAX_COPIED_SIZE} from '../../compiler/weight-store.js';
import {fail} from '../../core/errors.js';
import type {Value} from '../../core/program.js';
import {sizeOf} from '../../core/shapes.js';
import type {Tensor} from '../../core/tensor.js';
import type {Run, Task} from '../executor.js';
import {type Frame, interpret} from '../interpreter.js';
import type {Plan, Source, Step} from '../plan.js';
import type {Drafter} from '../stretches/cache.js';
import {isSameSource, MAX_READ_SIZE, traceStretch} from '../stretches/trace.js';
import {download} from '../values.js';
import {cutIntoSections} from './cutting.js';
import {foldConstants} from './folding.js';
import {findGrowth, type Growth, noteGrowth} from './growth.js';
import {describeValues, findKinds, isSmall, type Kind, type Section} from './kinds.js';

/** A plan is deep if it has this many steps, and no more than this share of them is left when alike sections count once. */
const DEEP_STEPS = 250;
const DEEP_SHARE = 0.4;
/** The drafts that one kind keeps. */
const MAX_DRAFTS = 128;

/** A section's program. Its slots are places among those of any section of its kind. */
interface Draft extends Cached {
  inputs: Source[];
  /** For each slot that it fills, which result each output is, and how a key tells them. */
  results: {slot: number; positions?: (number | undefined)[]; description: string}[];
  growths: Growth[];
  /** How often the steps that it does read each slot which a frame may own. */
  uses: [slot: number, times: number][];
  /** The steps that are interpreted after it. */
  left: number[];
}

interface Drafts {
  cache: ProgramCache<Draft>;
  /** The inputs whose values some draft has read. */
  reads: Source[];
  /** Set where each section needs a program of its own. */
  isApart: boolean;
}

function describeShapes(outputs: (Tensor | undefined)[] | undefined): string {
  return `${outputs?.map((tensor) => tensor && `${tensor.dtype}[${tensor.shape}]`)};`;
}

/** Says whether a trace draws numbers, of which each node has its own sequence, or would rework weights in every run. */
function needsOwnProgram({sources, calls}: Tracer, weights: Value[]): boolean {
  const fixed = new Set(weights);
  for (const call of calls) {
    if (!operandsOf(call).every((value) => value.constant || fixed.has(value))) continue;
    for (const value of call.outputs) fixed.add(value);
    if (!contractOf(call)?.view && call.outputs.some(({shape}) => sizeOf(shape) > 16 * MAX_COPIED_SIZE)) return true;
  }
  return sources.size > 0;
}

/** One run's tensors, and how keys tell those that drafts have made. One that starts with `=` follows from shapes alone. */
interface Pass {
  frame: Frame;
  run: Run;
  descriptions: Map<number, string>;
}

function descriptionOf(slot: number, {frame, descriptions}: Pass): string {
  let description = descriptions.get(slot);
  if (!description) descriptions.set(slot, (description = describeShapes(frame.slots[slot])));
  return description;
}

function hasInputsOf({slots, varying}: Section, other: Section, pass: Pass): boolean {
  return varying.every((place) => descriptionOf(slots[place], pass) === descriptionOf(other.slots[place], pass));
}

class Sections implements Drafter {
  readonly isDeep: boolean;
  private readonly folded: Map<Step, Tensor[]>;
  private readonly sections: [Section, Kind][];
  private readonly drafts = new Map<Kind, Drafts>();
  private isGone = false;

  constructor(plan: Plan, run: Run) {
    this.folded = foldConstants(plan, run);
    const constants = plan.constants.slice();
    this.folded.forEach((outputs, {slot}) => (constants[slot] = outputs));
    const steps = plan.steps.filter((step) => !this.folded.has(step));
    const fed = new Set(plan.feeds.map(({slot}) => slot));
    const layout = {constants, fetches: plan.fetches, isFed: (slot: number) => fed.has(slot), traitsOf: run.context.traitsOf};
    this.sections = findKinds(cutIntoSections(steps, layout), layout);
    const kinds = [...new Set(this.sections.map(([, kind]) => kind))];
    const distinct = kinds.reduce((sum, {sections}) => sum + sections[0].steps.length, 0);
    this.isDeep = plan.steps.length >= DEEP_STEPS && distinct <= DEEP_SHARE * steps.length;
    // A deep plan has too many nodes to interpret. Any other gains only where its shapes come again.
    for (const kind of kinds)
      this.drafts.set(kind, {cache: new ProgramCache(MAX_DRAFTS, this.isDeep ? Infinity : 0), reads: [], isApart: false});
  }

  *run(frame: Frame, run: Run): Task<void> {
    const pass: Pass = {frame, run, descriptions: new Map()};
    this.folded.forEach((outputs, {slot}) => (frame.slots[slot] = outputs));
    // Layers come in turn, so what served the last one of a kind most often serves the next.
    const recent = new Map<Kind, [Section, Draft]>();
    for (const [section, kind] of this.sections) {
      const drafts = this.drafts.get(kind) as Drafts;
      for (const {slot, index} of run.isAsync ? drafts.reads : []) {
        const tensor = frame.get({slot: section.slots[slot], index});
        if (tensor && tensor.size <= MAX_READ_SIZE) yield* download(tensor);
      }
      const [other, known] = recent.get(kind) ?? [];
      let draft = other && isKept(known?.compiled) && hasInputsOf(section, other, pass) ? known : undefined;
      // The model may be disposed while an asynchronous run waits.
      if (this.isGone) fail('the model is disposed.');
      draft ??= drafts.cache.obtain(
        () => this.keyOf(section, drafts, pass),
        0,
        () => this.trace(section, kind, pass),
      );
      if (draft && !drafts.isApart && drafts.reads.length === 0) recent.set(kind, [section, draft]);
      if (!draft || !this.runDraft(draft, section, pass)) yield* interpret(section.steps, frame, run);
      else if (draft.left.length > 0) yield* interpret(draft.left.map((at) => section.steps[at]), frame, run);
    }
  }

  private keyOf({slots, varying}: Section, {reads, isApart}: Drafts, pass: Pass): string {
    let key = isApart ? `${slots.at(-1)} ` : '';
    for (const place of varying) key += descriptionOf(slots[place], pass);
    for (const {slot, index} of reads) {
      const tensor = pass.frame.get({slot: slots[slot], index});
      key += tensor && isSmall(tensor) ? describeValues(tensor) : '-';
    }
    return key;
  }

  private trace(section: Section, kind: Kind, pass: Pass): Draft {
    const {steps, slots, varying, fetches} = section;
    const drafts = this.drafts.get(kind) as Drafts;
    const outside = slots.slice(0, -steps.length);
    const isWeight = (slot: number): boolean => !varying.includes(slots.indexOf(slot));
    const fixed = outside.filter((slot, place) =>
      isWeight(slot) ? drafts.isApart || kind.common.includes(place) : descriptionOf(slot, pass)[0] === '=',
    );
    let [growths, isTied] = [[] as Growth[], false];
    const known = new Map<number, string>();
    const stretch = traceStretch({steps, fixed: new Set(fixed)}, [], fetches, pass.frame, pass.run, (tracer, inputs, results, made) => {
      isTied = needsOwnProgram(tracer, tracer.inputs.filter((_, at) => isWeight(inputs[at].slot)));
      growths = findGrowth(tracer, results);
      for (const [slot, outputs] of made) {
        const isKnown = outputs?.every((tensor) => !tensor || (!isTraced(tensor) && isSmall(tensor)));
        known.set(slot, isKnown ? `=${outputs?.map((tensor) => tensor && describeValues(tracer.valueFor(tensor).constant as Tensor))};` : describeShapes(outputs));
      }
    });
    if (isTied && !drafts.isApart && kind.sections.length > 1) {
      stretch.compiled.dispose();
      drafts.isApart = true;
      return this.trace(section, kind, pass);
    }
    const placed = ({slot, index}: Source): Source => ({slot: slots.indexOf(slot), index});
    for (const read of stretch.reads.map(placed))
      if (!drafts.reads.some((other) => isSameSource(read, other))) drafts.reads.push(read);
    const traced = new Set(stretch.traced);
    const uses = new Map([...varying.map((place) => slots[place]), ...known.keys()].map((slot) => [slot, 0]));
    for (const {sources} of traced)
      for (const {slot} of sources) if (uses.has(slot)) uses.set(slot, (uses.get(slot) as number) + 1);
    return {
      compiled: stretch.compiled,
      inputs: stretch.inputs.map(placed),
      results: stretch.results.map(([slot, positions]) => ({slot: slots.indexOf(slot), positions, description: known.get(slot) as string})),
      growths,
      uses: [...uses].map(([slot, times]) => [slots.indexOf(slot), times]),
      left: [...steps.keys()].filter((at) => !traced.has(steps[at])),
    };
  }

  /** Says whether there was memory for it. */
  private runDraft(draft: Draft, {slots}: Section, {frame, descriptions}: Pass): boolean {
    const inputs = draft.inputs.map(({slot, index}) => frame.slots[slots[slot]]?.[index] as Tensor);
    const tensors = runCached(draft.compiled as Compiled, inputs);
    if (!tensors) return false;
    for (const growth of draft.growths) noteGrowth(growth, inputs, tensors);
    for (const {slot, positions, description} of draft.results) {
      frame.set(slots[slot], positions?.map((position) => tensors[position as number]));
      descriptions.set(slots[slot], description);
    }
    for (const [slot, times] of draft.uses) frame.use(slots[slot], times);
    return true;
  }

  dispose(): void {
    this.isGone = true;
    for (const {cache} of this.drafts.values()) cache.clear();
    for (const outputs of this.folded.values()) outputs.forEach(release);
    this.folded.clear();
  }
}

/** A plan's drafter. Unless it `isNeeded`, only a deep plan has one. */
export function drafterOf(plan: Plan, run: Run, isNeeded: boolean): Drafter | undefined {
  if (!isNeeded && plan.steps.length < DEEP_STEPS) return undefined;
  const sections = new Sections(plan, run);
  if (isNeeded || sections.isDeep) return sections;
  sections.dispose();
  return undefined;
}
