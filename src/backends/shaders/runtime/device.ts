import {BoundedCache} from '../../../core/bounded-cache.js';
import type {TypedArray} from '../../../core/dtypes.js';
import {finish, type Work} from '../../../core/work.js';
import {type Launch, link, type Shader} from '../code/link.js';
import {type Dispatch, lastUses, spread, takeDispatches} from '../dispatch.js';
import {type Block, type Memory, type Storage, vectorsIn} from '../operand.js';
import type {Driver} from './driver.js';
import {Pool} from './pool.js';

const MAX_SHADERS = 512;

/** Runs dispatches on a driver, and gives blocks their memory. */
export class Device<M extends Memory = Memory> {
  readonly pool: Pool<M>;
  private readonly shaders = new BoundedCache<string, Shader>(MAX_SHADERS);

  constructor(readonly driver: Driver<M>) {
    this.pool = new Pool(driver);
  }

  /** Starts compiling all the shaders together, so that they are compiled in parallel. */
  prepare(dispatches: Dispatch[]): Launch[] {
    return finish(this.preparing(dispatches));
  }

  *preparing(dispatches: Dispatch[]): Work<Launch[]> {
    const launches = link(dispatches, this.shaders);
    for (const {shader} of launches) {
      yield;
      this.driver.compile(shader);
    }
    return launches;
  }

  /** The memory that a dispatch's output needs. */
  roomFor({output, count, parts}: Dispatch): Memory {
    return this.driver.scatters ? {vectors: vectorsIn(output.size), parts: 1} : {vectors: count, parts};
  }

  /** A block's storage, to which its values are uploaded if need be. The host keeps them, so they outlive a lost device. */
  storageOf(block: Block | undefined): Storage<M> | undefined {
    if (!block || block.size === 0) return undefined;
    if (!block.storage && block.fill !== undefined) {
      spread(block);
      this.launch(this.prepare(takeDispatches([block], this.driver))[0]);
    } else if (!block.storage && (block.values || block.encoded)) {
      const values = (block.values ?? block.encoded?.values()) as TypedArray;
      const words =
        block.dtype === 'bool'
          ? new Int32Array(values)
          : new Int32Array(values.buffer, values.byteOffset, block.size);
      const partLength = vectorsIn(block.size);
      const memory = this.pool.take(partLength, 1);
      block.storage = {memory, partLength};
      this.driver.upload(memory, words);
    }
    return block.storage as Storage<M> | undefined;
  }

  /** `resolve` gives the block that one of the dispatch stands for. An output that has no storage gets some. */
  launch(launch: Launch, resolve = (block: Block): Block => block): void {
    const {shader, dispatch} = launch;
    const inputs = shader.inputs.map((_, at) =>
      this.storageOf(dispatch.inputs[at] && resolve(dispatch.inputs[at])),
    );
    const output = resolve(dispatch.output);
    if (!output.storage) {
      const {vectors, parts} = this.roomFor(dispatch);
      output.storage = {memory: this.pool.take(vectors, parts), partLength: vectors};
    }
    this.driver.run(launch, inputs, output.storage as Storage<M>);
  }

  /** Runs the dispatches that fill those blocks. Blocks that belong to no tensor are freed after their last use. */
  compute(blocks: Block[]): void {
    const dispatches = takeDispatches(blocks, this.driver);
    if (dispatches.length === 0) return;
    this.driver.check();
    const lastUse = lastUses(dispatches);
    const drop = (block: Block): unknown => 'owner' in block || this.release(block);
    try {
      for (const launch of this.prepare(dispatches)) {
        this.launch(launch);
        for (const block of launch.dispatch.inputs) if (lastUse.get(block) === launch.dispatch) drop(block);
      }
    } finally {
      for (const block of lastUse.keys()) drop(block);
      this.driver.endBatch();
    }
  }

  release(block: Block): void {
    block.packed?.forEach((words) => this.release(words.block));
    if (block.storage) this.pool.give(block.storage.memory as M);
    block.storage = undefined;
    block.packed &&= undefined;
  }
}
