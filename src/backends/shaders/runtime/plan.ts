import {type Dispatch, lastUses} from '../dispatch.js';
import type {Block, Memory} from '../operand.js';
import type {Device} from './device.js';

/**
 * Gives lasting storage to the outputs that `isPlanned` picks, and returns the memory taken. Outputs that are never
 * needed together share a texture or buffer: neither API lets a shader read one while writing another part of it.
 */
export function planStorage(
  device: Device,
  dispatches: Dispatch[],
  isPlanned: (block: Block) => boolean,
): Memory[] {
  const lastUse = lastUses(dispatches);
  const tenants = new Map<Memory, Dispatch[]>();
  const slots = new Map<Block, Memory>();
  const free = new Set<Memory>();
  for (const dispatch of dispatches) {
    if (isPlanned(dispatch.output)) {
      const room = device.roomFor(dispatch);
      const fitting = [...free]
        .filter(({parts}) => parts === room.parts)
        .sort((a, b) => a.vectors - b.vectors);
      const slot = fitting.find(({vectors}) => vectors >= room.vectors) ?? fitting.at(-1) ?? room;
      slot.vectors = Math.max(slot.vectors, room.vectors);
      free.delete(slot);
      slots.set(dispatch.output, slot);
      tenants.set(slot, [...(tenants.get(slot) ?? []), dispatch]);
    }
    for (const block of [dispatch.output, ...dispatch.inputs]) {
      const slot = slots.get(block);
      if (slot && lastUse.get(block) === dispatch) free.add(slot);
    }
  }
  const taken: Memory[] = [];
  try {
    for (const [{vectors, parts}, writers] of tenants) {
      const memory = device.pool.take(vectors, parts);
      taken.push(memory);
      for (const writer of writers)
        writer.output.storage = {memory, partLength: device.roomFor(writer).vectors};
    }
    return taken;
  } catch (error) {
    for (const memory of taken) device.pool.give(memory);
    throw error;
  }
}
