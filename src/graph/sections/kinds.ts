// Finds the sections that are alike: the same ops and wiring, on other weights.
import {describeAttributes, peek} from '../../compiler/calls.js';
import {sizeOf} from '../../core/shapes.js';
import type {TensorInfo} from '../../core/types.js';
import type {Model} from '../executor.js';
import type {Source, Step} from '../plan.js';
import {MAX_READ_SIZE} from '../stretches/trace.js';
import {hasMatrix, type Outline} from './cutting.js';

export interface Section {
  steps: Step[];
  /** The slots that it reads from outside, and then its steps'. Alike sections have theirs in the same places. */
  slots: number[];
  /** The places of the slots from outside that are no constants. */
  varying: number[];
  /** What others read of it. */
  fetches: Source[];
}

/** Sections that one program serves. */
export interface Kind {
  sections: Section[];
  /** The places of the constants that are the same in all. The others are inputs of the program. */
  common: Set<number>;
}

export interface Layout extends Outline, Pick<Model, 'traitsOf'> {
  constants: (TensorInfo[] | undefined)[];
  fetches: Source[];
}

export function isSmall({shape, dtype}: TensorInfo): boolean {
  return sizeOf(shape) <= MAX_READ_SIZE && dtype !== 'string';
}

export function describeValues(tensor: TensorInfo): string {
  const values = peek(tensor);
  return `${tensor.dtype}[${tensor.shape}]${tensor.dtype === 'int32' ? values : describeAttributes([...values])}`;
}

function sectionsOf(groups: Step[][], {constants, fetches}: Layout): Section[] {
  const homes = new Map<number, Section>();
  const fetch = (source: Source, reader?: Section): void => {
    const home = homes.get(source.slot);
    if (
      home &&
      home !== reader &&
      !home.fetches.some(({slot, index}) => slot === source.slot && index === source.index)
    )
      home.fetches.push(source);
  };
  const sections = groups.map((steps) => {
    const section: Section = {steps, slots: [], varying: [], fetches: []};
    for (const {slot} of steps) homes.set(slot, section);
    const sources = steps.flatMap((step) => step.sources);
    for (const source of sources) fetch(source, section);
    const outside = [...new Set(sources.map(({slot}) => slot))].filter((slot) => homes.get(slot) !== section);
    section.slots = [...outside, ...steps.map(({slot}) => slot)];
    section.varying = [...outside.keys()].filter((place) => !constants[outside[place]]);
    return section;
  });
  for (const source of fetches) fetch(source);
  return sections;
}

/** Text that two sections share only if their executors do the same, given tensors of the same shapes. */
function signatureOf(
  {steps, slots, fetches}: Section,
  layout: Layout,
  idOf: (key: unknown) => number,
): string {
  const places = new Map(slots.map((slot, place) => [slot, place]));
  const describe = ({slot, index}: Source): string => `${places.get(slot)}:${index}`;
  const lines = steps.map((step) => {
    const {node, executor, sources} = step;
    // Small integers are shapes and axes, unless they come with a matrix, as its zero point does.
    const constantOf = (tensor: TensorInfo): string =>
      tensor.dtype !== 'float32' && isSmall(tensor) && !hasMatrix(step, layout)
        ? describeValues(tensor)
        : `${tensor.dtype}[${tensor.shape}]`;
    const operands = sources.map(
      (source) => describe(source) + (layout.constants[source.slot]?.map(constantOf) ?? ''),
    );
    const {attrs, version, outputNames, subgraphs} = node;
    const setting = subgraphs ? idOf(node) : describeAttributes([attrs, layout.traitsOf?.(node)]);
    return `${idOf(executor)} ${version} ${outputNames?.map(Boolean)} ${operands} ${setting}`;
  });
  return `${lines.join('\n')} ${fetches.map(describe).sort()}`;
}

function kindOf(sections: Section[], {constants}: Layout): Kind {
  const isSame = (a: TensorInfo, b: TensorInfo): boolean =>
    a.dataId === b.dataId || (isSmall(a) && describeValues(a) === describeValues(b));
  const [first] = sections;
  const common = [...first.slots.keys()].filter((place) =>
    sections.every(({slots}) =>
      constants[slots[place]]?.every((tensor, index) =>
        isSame(tensor, (constants[first.slots[place]] as TensorInfo[])[index]),
      ),
    ),
  );
  return {sections, common: new Set(common)};
}

/** Each section, in order, with its kind. */
export function findKinds(groups: Step[][], layout: Layout): [Section, Kind][] {
  const ids = new Map<unknown, number>();
  const idOf = (key: unknown): number => ids.get(key) ?? ids.set(key, ids.size).size - 1;
  const families = new Map<string, Section[]>();
  const members = sectionsOf(groups, layout).map((section): [Section, Section[]] => {
    const signature = groups.length > 1 ? signatureOf(section, layout, idOf) : '';
    const family = families.get(signature) ?? [];
    families.set(signature, family);
    family.push(section);
    return [section, family];
  });
  const kinds = new Map([...families.values()].map((family) => [family, kindOf(family, layout)]));
  return members.map(([section, family]) => [section, kinds.get(family) as Kind]);
}
