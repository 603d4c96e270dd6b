// The layers that a custom layer keeps in its fields belong to it, as in Keras.
import {Serializable} from '../../core/serializable.js';

/** What is needed here of a layer. */
export interface Nesting {
  readonly id: number;
  readonly innerLayers: Nesting[];
  readonly isUserDefined: boolean;
  keras?: 2 | 3;
}

export function isLayer<T extends Nesting>(value: unknown): value is T {
  return value instanceof Serializable && 'innerLayers' in value;
}

/** The keys and members of an array, a Map or a plain object, and none for anything else. */
export function membersOf(value: unknown): [string, unknown][] {
  if (typeof value !== 'object' || !value) return [];
  if (!Array.isArray(value) && !(value instanceof Map))
    return Object.getPrototypeOf(Object.getPrototypeOf(value) ?? value) ? [] : Object.entries(value);
  // A table of words or numbers may be long, and holds no layers.
  if (/string|number/.test(typeof value.values().next().value)) return [];
  return [...value.entries()].map(([key, member]) => [String(key), member]);
}

/** The layers in an object's fields, at any depth of collections, each with the keys that lead to it. */
export function layersInFields<T extends Nesting>(fields: object): Map<T, string[]> {
  const found = new Map<T, string[]>();
  const seen = new Set<unknown>();
  const visit = (value: unknown, path: string[]): void => {
    if (typeof value !== 'object' || seen.has(value)) return;
    seen.add(value);
    if (isLayer<T>(value)) found.set(value, path);
    else for (const [key, member] of membersOf(value)) visit(member, [...path, key]);
  };
  for (const [key, value] of Object.entries(fields)) visit(value, [key]);
  return found;
}

function reaches(start: Nesting, goal: Nesting): boolean {
  const reached = new Set([start]);
  for (const layer of reached) {
    for (const next of layer.innerLayers) reached.add(next);
    if (layer.isUserDefined) for (const next of layersInFields(layer).keys()) reached.add(next);
  }
  return reached.has(goal);
}

/** The layers that a custom layer holds in fields. One that leads back to the layer or model around it is left out. */
export function heldLayers<T extends Nesting>(holder: T): Map<T, string[]> {
  const held = holder.isUserDefined ? layersInFields<T>(holder) : new Map<T, string[]>();
  for (const layer of held.keys()) {
    const isAround = (layer.id <= holder.id || layer.innerLayers.length > 0) && reaches(layer, holder);
    if (isAround || holder.innerLayers.includes(layer)) held.delete(layer);
  }
  return held;
}

/** The layers directly inside one: those that it declares, and then those that it holds. */
export function sublayersOf<T extends Nesting>(layer: T): T[] {
  const declared = layer.innerLayers as T[];
  return layer.isUserDefined ? [...declared, ...heldLayers(layer).keys()] : declared;
}

/** A layer and all that are inside it, the outer ones first. */
export function layersWithin<T extends Nesting>(root: T): T[] {
  const reached = new Set([root]);
  for (const layer of reached) for (const inner of sublayersOf(layer)) reached.add(inner);
  return [...reached];
}

/** The version of Keras that wrote a layer, or any layer of a model. Such a one freezes and trains as in Keras. */
export function kerasVersionOf({keras, innerLayers}: Nesting): 2 | 3 | undefined {
  return innerLayers.reduce((version, layer) => version ?? kerasVersionOf(layer), keras);
}
