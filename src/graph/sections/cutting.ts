// Cuts a plan into sections so that the layers of a deep model come out alike. Any cuts give the right results.
import type {Spec} from '../../core/types.js';
import type {Step} from '../plan.js';

/** What cutting knows of a plan, by slot. */
export interface Outline {
  isFed(slot: number): boolean;
  constants: (Spec[] | undefined)[];
}

/** Says whether a step multiplies by, or gathers from, a matrix of weights. */
export function hasMatrix({sources}: Step, {constants}: Outline): boolean {
  const isMatrix = ({shape}: Spec): boolean => shape.filter((length) => length > 4).length > 1;
  return sources.some(({slot}) => constants[slot]?.some(isMatrix));
}

/** Cuts after each value that a residual connection carries past a later matrix. */
function cutAtResiduals(steps: Step[], outline: Outline): Step[][] {
  const matricesBefore = new Map<number, number[]>();
  let matrices = 0;
  for (const step of steps) {
    for (const slot of new Set(step.sources.map(({slot}) => slot))) matricesBefore.get(slot)?.push(matrices);
    matrices += Number(hasMatrix(step, outline));
    matricesBefore.set(step.slot, [matrices]);
  }
  const sections: Step[][] = [[]];
  let computed = new Set<number>();
  for (const step of steps) {
    sections[sections.length - 1].push(step);
    if (!hasMatrix(step, outline) && !step.sources.some(({slot}) => computed.has(slot))) continue;
    computed.add(step.slot);
    const [made, ...reads] = matricesBefore.get(step.slot) as number[];
    if (reads.length < 2 || reads[reads.length - 1] - made < 2) continue;
    sections.push([]);
    computed = new Set();
  }
  return sections;
}

/** Takes out of each section what several others read, such as a mask, and puts it first. */
function hoistShared(sections: Step[][]): Step[][] {
  const readers = new Map<number, Set<Step[]>>();
  for (const section of sections)
    for (const {slot} of section.flatMap(({sources}) => sources))
      readers.set(slot, (readers.get(slot) ?? new Set<Step[]>()).add(section));
  return sections.flatMap((section) => {
    const shared = new Set<number>();
    for (const {slot, sources} of section.toReversed()) {
      if (!shared.has(slot) && [...(readers.get(slot) ?? [])].filter((other) => other !== section).length < 2)
        continue;
      shared.add(slot);
      for (const source of sources) shared.add(source.slot);
    }
    return [true, false].map((isShared) => section.filter(({slot}) => shared.has(slot) === isShared));
  });
}

/** Steps in groups of which none reads another. */
function unconnectedParts(steps: Step[]): Step[][] {
  const links = new Map<number, number>();
  const rootOf = (slot: number): number => {
    while (links.get(slot) !== slot) links.set(slot, (slot = links.get(links.get(slot) as number) as number));
    return slot;
  };
  for (const {slot, sources} of steps) {
    links.set(slot, slot);
    for (const source of sources) if (links.has(source.slot)) links.set(rootOf(source.slot), slot);
  }
  const parts = new Map<number, Step[]>();
  for (const step of steps) {
    const root = rootOf(step.slot);
    (parts.get(root) ?? parts.set(root, []).get(root))?.push(step);
  }
  return [...parts.values()];
}

/** Sets apart what follows from the plan's inputs before it meets a matrix. A decoder's cache changes shapes only there. */
function isolateFed(section: Step[], outline: Outline): Step[][] {
  const parts: Step[][] = [[], [], []];
  const partOf = new Map<number, number>();
  for (const step of section) {
    const reached = Math.max(
      0,
      ...step.sources.map(({slot}) => partOf.get(slot) ?? Number(outline.isFed(slot))),
    );
    const part = reached && hasMatrix(step, outline) ? 2 : reached;
    partOf.set(step.slot, part);
    parts[part].push(step);
  }
  return [parts[0], ...unconnectedParts(parts[1]), parts[2]];
}

export function cutIntoSections(steps: Step[], outline: Outline): Step[][] {
  return hoistShared(cutAtResiduals(steps, outline))
    .flatMap((section) => isolateFed(section, outline))
    .filter(({length}) => length > 0);
}
