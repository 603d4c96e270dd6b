// Runs a plan whose shapes keep changing. Each kind of section is traced once for its shapes, whatever the number of layers,
// and nodes that only work out shapes are then not visited again.
import {isKept} from '../../compiler/program-cache.js';
import {release} from '../../compiler/replay.js';
import {fail} from '../../core/errors.js';
import type {Tensor} from '../../core/tensor.js';
import type {Run, Task} from '../executor.js';
import {type Frame, interpret} from '../interpreter.js';
import type {Plan, Step} from '../plan.js';
import type {Drafter} from '../stretches/cache.js';
import {MAX_READ_SIZE} from '../stretches/trace.js';
import {download} from '../values.js';
import {cutIntoSections} from './cutting.js';
import {type Draft, Drafts, Pass, runDraft} from './drafts.js';
import {foldConstants} from './folding.js';
import {findKinds, type Section} from './kinds.js';

/** A plan is deep if it has this many steps, and no more than this share of them is left when alike sections count once. */
const DEEP_STEPS = 250;
const DEEP_SHARE = 0.4;

function hasInputsOf({slots, varying}: Section, other: Section, pass: Pass): boolean {
  return varying.every((place) => pass.describe(slots[place]) === pass.describe(other.slots[place]));
}

class Sections implements Drafter {
  readonly isDeep: boolean;
  private readonly folded: Map<Step, Tensor[]>;
  private readonly sections: [Section, Drafts][];
  private isGone = false;

  constructor(plan: Plan, run: Run) {
    this.folded = foldConstants(plan, run);
    const constants = plan.constants.slice();
    this.folded.forEach((outputs, {slot}) => (constants[slot] = outputs));
    const steps = plan.steps.filter((step) => !this.folded.has(step));
    const fed = new Set(plan.feeds.map(({slot}) => slot));
    const {traitsOf} = run.context;
    const layout = {
      constants,
      fetches: plan.fetches,
      isFed: (slot: number): boolean => fed.has(slot),
      traitsOf,
    };
    const cut = plan.steps.length < DEEP_STEPS ? [] : findKinds(cutIntoSections(steps, layout), layout);
    const firsts = cut.filter(([section, kind]) => kind.sections[0] === section);
    this.isDeep =
      cut.length > 0 && firsts.flatMap(([section]) => section.steps).length <= DEEP_SHARE * steps.length;
    // Any other plan stays whole, so that the passes see all of it.
    const sections = this.isDeep ? cut : findKinds(steps.length > 0 ? [steps] : [], layout);
    const drafts = new Map(
      [...new Set(sections.map(([, kind]) => kind))].map((kind) => [kind, new Drafts(kind, this.isDeep)]),
    );
    this.sections = sections.map(([section, kind]) => [section, drafts.get(kind) as Drafts]);
  }

  *run(frame: Frame, run: Run): Task<void> {
    const pass = new Pass(frame, run);
    this.folded.forEach((outputs, {slot}) => (frame.slots[slot] = outputs));
    // Layers come in turn, so what served the last one of a kind most often serves the next.
    const recent = new Map<Drafts, [Section, Draft]>();
    for (const [section, drafts] of this.sections) {
      for (const {slot, index} of drafts.reads) {
        const tensor = frame.get({slot: section.slots[slot], index});
        if (run.isAsync && tensor && tensor.size <= MAX_READ_SIZE) yield* download(tensor);
      }
      if (this.isGone) fail('the model was disposed during the run.');
      const last = recent.get(drafts);
      let draft =
        last && isKept(last[1].compiled) && hasInputsOf(section, last[0], pass) ? last[1] : undefined;
      if (!draft && (draft = drafts.obtain(section, pass)) && !drafts.isApart && drafts.reads.length === 0)
        recent.set(drafts, [section, draft]);
      if (!draft || !runDraft(draft, section, pass)) {
        yield* interpret(section.steps, frame, run);
        drafts.noteKnown(section, pass);
      } else if (draft.left.length > 0)
        yield* interpret(
          draft.left.map((at) => section.steps[at]),
          frame,
          run,
        );
    }
  }

  dispose(): void {
    this.isGone = true;
    for (const drafts of new Set(this.sections.map(([, each]) => each))) drafts.dispose();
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
