import type {Call, Program, Value} from '../core/program.js';
import {sizeOf, stridesOf} from '../core/shapes.js';
import {contractOf, operandsOf, outsideOperandsOf, partsOf} from './calls.js';

/** Where a value lies: `offset` bytes into the buffer of `base` (an input, constant or output) or else the arena. */
export interface Place {
  base?: Value;
  offset: number;
}

export interface PlanOptions {
  /** What each block of the arena starts at a multiple of. */
  alignment: number;
  /** The bytes of one element. The default is 4. */
  elementBytes?(value: Value): number;
  /** Keeps slices and the parts of concats in places of their own, for a backend that cannot address inside a block. */
  copiesParts?: boolean;
  /** The bytes that a call needs while it runs. */
  scratchBytes?(call: Call): number;
  /**
   * Says whether a call stores each element once, after it has loaded all that the element's elementwise calls
   * read. Its result may then take the place of such an operand that nothing reads later.
   */
  canOverwrite?(call: Call): boolean;
}

export interface MemoryPlan {
  arenaBytes: number;
  /** The most bytes that are in use at once, which no arena can go under. */
  liveBytes: number;
  /** Every value that is read or must be stored. A value that only its own call's epilogue reads has no place. */
  places: Map<Value, Place>;
  /** Offsets in the arena, for the calls that asked. */
  scratch: Map<Call, number>;
  /**
   * The views, slices, splits and concats whose results are in place with no work. A concat that is not here may
   * still have some parts in place: copying those onto themselves is harmless, and can be left out.
   */
  free: Set<Call>;
}

/** A stretch of memory, and the steps from `start` to `end` in which it is in use. */
interface Block {
  bytes: number;
  start: number;
  end: number;
  /** In its `parent`, or else in the arena. */
  offset: number;
  parent?: Block;
  base?: Value;
}

/** Points a block, and those on the way, straight at the outermost one, and gives that. */
function rootOf(block: Block): Block {
  const path: Block[] = [];
  for (; block.parent; block = block.parent) path.push(block);
  let offset = 0;
  for (const member of path.reverse())
    Object.assign(member, {parent: block, offset: (offset += member.offset)});
  return block;
}

function nest(block: Block, parent: Block, offset: number): void {
  const root = rootOf(parent);
  root.start = Math.min(root.start, block.start);
  root.end = Math.max(root.end, block.end);
  Object.assign(block, {parent, offset});
}

/** Says whether the parts that a call cuts from a tensor, or joins into it, lie one after another there. */
function isOutermost({attrs}: Call, {shape}: Value): boolean {
  return sizeOf(shape.slice(0, attrs.axis as number)) === 1;
}

/** The element at which each result of a view, slice or split starts in the operand, if each is one run of it. */
function startsOfParts(call: Call): number[] | undefined {
  const {view, role} = contractOf(call) ?? {};
  const [x] = operandsOf(call);
  if (view) return [0];
  if ((role === 'split' || role === 'unstack') && isOutermost(call, x)) return startsInOrder(call.outputs);
  if (role !== 'slice') return undefined;
  const [{shape}] = call.outputs;
  const first = shape.findIndex((length) => length !== 1);
  if (first >= 0 && shape.some((length, axis) => axis > first && length !== x.shape[axis])) return undefined;
  const strides = stridesOf(x.shape);
  return [[call.attrs.begin as number[]].flat().reduce((sum, at, axis) => sum + at * strides[axis], 0)];
}

function startsInOrder(parts: Value[]): number[] {
  let end = 0;
  return parts.map(({shape}) => (end += sizeOf(shape)) - sizeOf(shape));
}

/** Gives each block the lowest offset at which it meets none that is in use with it. Returns the arena's size. */
function pack(blocks: Block[]): number {
  const placed: Block[] = [];
  let size = 0;
  for (const block of blocks) {
    let offset = 0;
    for (const other of placed) {
      if (other.offset >= offset + block.bytes) break;
      if (other.start <= block.end && block.start <= other.end)
        offset = Math.max(offset, other.offset + other.bytes);
    }
    block.offset = offset;
    let at = placed.length;
    while (at > 0 && placed[at - 1].offset > offset) at--;
    placed.splice(at, 0, block);
    size = Math.max(size, offset + block.bytes);
  }
  return size;
}

/** Packs the blocks in a few orders, until one comes close to the bound. */
function layOut(blocks: Block[], steps: number): Pick<MemoryPlan, 'arenaBytes' | 'liveBytes'> {
  const changes = new Array<number>(steps + 1).fill(0);
  for (const {start, end, bytes} of blocks) {
    changes[start] += bytes;
    changes[end + 1] -= bytes;
  }
  let live = 0;
  const liveBytes = changes.reduce((most, change) => Math.max(most, (live += change)), 0);
  const weights: ((block: Block) => number)[] = [
    ({bytes}) => bytes,
    ({bytes, start, end}) => bytes * (end - start + 1),
    ({start}) => -start,
    ({end}) => end,
  ];
  let best = blocks;
  let arenaBytes = Infinity;
  for (const weigh of weights) {
    const order = [...blocks].sort((a, b) => weigh(b) - weigh(a));
    const size = pack(order);
    if (size <= 1.05 * liveBytes) return {arenaBytes: size, liveBytes};
    if (size < arenaBytes) [best, arenaBytes] = [order, size];
  }
  // Where all are far off, the block that was pushed to the top gets the first choice.
  for (let order = best, size = pack(best), tries = 0; tries < 4 && arenaBytes > 1.2 * liveBytes; tries++) {
    const top = order.findIndex(({offset, bytes}) => offset + bytes === size);
    order = [order[top], ...order.toSpliced(top, 1)];
    size = pack(order);
    if (size < arenaBytes) [best, arenaBytes] = [order, size];
  }
  return {arenaBytes: pack(best), liveBytes};
}

/** Finds a place for each value of a program, reusing one arena for all that are not its inputs, constants or outputs. */
export function planMemory({inputs, calls, outputs}: Program, options: PlanOptions): MemoryPlan {
  const {alignment, elementBytes = (): number => 4, copiesParts, scratchBytes, canOverwrite} = options;
  const external = new Set([...inputs, ...outputs]);
  const blocks = new Map<Value, Block>();
  const free = new Set<Call>();
  const blockOf = (value: Value, step = 0): Block => {
    const base = value.constant || external.has(value) ? value : undefined;
    const bytes = sizeOf(value.shape) * elementBytes(value);
    if (!blocks.has(value)) blocks.set(value, {bytes, start: step, end: step, offset: 0, base});
    return blocks.get(value) as Block;
  };
  /** The block of the arena that a value fills. */
  const wholeBlock = (value: Value): Block | undefined => {
    const root = rootOf(blockOf(value));
    return !root.base && root.bytes === blockOf(value).bytes ? root : undefined;
  };
  const reads = calls.map(outsideOperandsOf);
  const read = new Set([...reads.flat(), ...outputs]);
  const stores = calls.map((call) =>
    call.epilogue?.length
      ? partsOf(call).flatMap((part) => part.outputs.filter((value) => read.has(value)))
      : call.outputs,
  );

  inputs.forEach((value) => blockOf(value));
  calls.forEach((call, step) => {
    for (const value of reads[step]) rootOf(blockOf(value)).end = step;
    const results = stores[step].map((value) => blockOf(value, step));
    const {view, role} = contractOf(call) ?? {};
    if (call.epilogue?.length || (copiesParts && !view)) return;
    const [first] = reads[step];
    const starts = startsOfParts(call);
    if (starts && !results.some(({base}) => base)) {
      results.forEach((block, index) => nest(block, blockOf(first), starts[index] * elementBytes(first)));
      free.add(call);
    } else if ((role === 'concat' || role === 'stack') && isOutermost(call, call.outputs[0])) {
      const moved = startsInOrder(reads[step]).filter((start, index) => {
        const block = wholeBlock(reads[step][index]);
        if (!block || block === results[0]) return false;
        nest(block, results[0], start * elementBytes(first));
        return true;
      });
      if (moved.length === reads[step].length) free.add(call);
    }
  });

  calls.forEach((call, step) => {
    if (!canOverwrite?.(call) || free.has(call)) return;
    // What a call that is not elementwise reads itself, it reads in some other order.
    const busy = new Set(
      contractOf(call)?.elementwise ? [] : operandsOf(call).map((x) => rootOf(blockOf(x))),
    );
    for (const value of reads[step]) if (!wholeBlock(value)) busy.add(rootOf(blockOf(value)));
    for (const result of stores[step]) {
      const block = wholeBlock(result);
      if (block?.start !== step) continue;
      const dying = reads[step]
        .filter(({shape}) => sizeOf(shape) === sizeOf(result.shape))
        .map(wholeBlock)
        .find((other) => other?.end === step && other.bytes === block.bytes && !busy.has(other));
      if (!dying) continue;
      nest(block, dying, 0);
      busy.add(dying);
    }
  });

  const scratch = new Map<Call, Block>();
  calls.forEach((call, step) => {
    const bytes = free.has(call) ? 0 : scratchBytes?.(call);
    if (bytes) scratch.set(call, {bytes, start: step, end: step, offset: 0});
  });
  const roots = [...blocks.values(), ...scratch.values()].filter(({parent, base}) => !parent && !base);
  for (const block of roots) block.bytes = Math.ceil(block.bytes / alignment) * alignment;
  const sizes = layOut(roots, calls.length);
  const places = new Map<Value, Place>();
  for (const [value, block] of blocks) {
    const root = rootOf(block);
    places.set(value, {base: root.base, offset: root.offset + (root === block ? 0 : block.offset)});
  }
  return {...sizes, places, free, scratch: new Map([...scratch].map(([call, {offset}]) => [call, offset]))};
}
