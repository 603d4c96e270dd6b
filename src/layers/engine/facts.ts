// A compiled step holds the JavaScript values that it was traced with. Facts are the list of those, to compare later.
import {isLayer} from './sublayers.js';

/** Deep enough for any settings, and an end to those that refer to themselves. */
const MOST_DEPTH = 5;

function contentsOf(value: object): Iterable<unknown> {
  if (Symbol.iterator in value && ('length' in value || 'size' in value))
    return value instanceof Map ? [...value].flat() : (value as Iterable<unknown>);
  const isPlain = !Object.getPrototypeOf(Object.getPrototypeOf(value) ?? value);
  // Regularizers, constraints and activations have an `apply`. Layers list their own facts.
  return isPlain || ('apply' in value && !isLayer(value)) ? Object.values(value) : [];
}

/** Lists a value, and what is in it if it is a collection, a regularizer or the like. */
export function addFacts(facts: unknown[], value: unknown, depth = 0): void {
  facts.push(Number.isNaN(value) ? 'NaN' : value);
  if (typeof value !== 'object' || !value || depth === MOST_DEPTH) return;
  for (const member of contentsOf(value)) addFacts(facts, member, depth + 1);
}

let watched: WeakMap<object, {facts: unknown[]; changes: number}> | undefined;

/** How often a custom layer's fields have been seen to change. */
export function countChanges(layer: object, isOwnDoing = false): number {
  const facts: unknown[] = [];
  for (const value of Object.values(layer)) addFacts(facts, value);
  const last = (watched ??= new WeakMap()).get(layer) ?? {facts, changes: 0};
  const isSame = facts.length === last.facts.length && facts.every((fact, at) => fact === last.facts[at]);
  const changes = last.changes + Number(!isSame && !isOwnDoing);
  watched.set(layer, {facts, changes});
  return changes;
}

/** Runs a layer's `call`. What that writes to its fields is no change, or the layer would be traced at every call. */
export function callingOwnCode<T>(layer: {traceable?: boolean; isUserDefined: boolean}, call: () => T): T {
  if (!layer.traceable || !layer.isUserDefined) return call();
  countChanges(layer);
  const result = call();
  countChanges(layer, true);
  return result;
}
