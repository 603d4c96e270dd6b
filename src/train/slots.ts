import {fail} from '../core/errors.js';
import {scoped} from '../core/scopes.js';
import {sameShape, showShape} from '../core/shapes.js';
import type {Tensor, Variable} from '../core/tensor.js';
import type {NamedTensor} from '../core/types.js';
import {fill} from '../ops/filling.js';

interface Entry {
  /** The name under which the slots are saved. */
  name: string;
  slots: Variable[];
}

/** The state that an optimizer keeps for each variable: one slot of the variable's shape for each kind. */
export class Slots {
  private readonly entries = new Map<string, Entry>();
  /** Loaded slots that no variable has claimed yet, in the order in which they were saved. */
  private loaded: Entry[] = [];

  /** The slots of each variable. They are made, or claimed from those loaded, on first use. */
  of(variables: Variable[], kinds: string[], initialValue: number): Variable[][] {
    if (this.loaded.length > 0) this.claim(variables);
    return variables.map(({name, shape}) => {
      const known = this.entries.get(name)?.slots;
      if (known?.every((slot) => !slot.isDisposed && sameShape(slot.shape, shape))) return known;
      known?.forEach((slot) => slot.dispose());
      const slots = kinds.map(() => scoped(() => fill(shape, initialValue).variable(false)));
      this.entries.set(name, {name, slots});
      return slots;
    });
  }

  /** A model that is loaded twice gets new names for its variables, so order decides unless all names are known. */
  private claim(variables: Variable[]): void {
    const byName = new Map(this.loaded.map((entry) => [entry.name, entry]));
    const namesMatch = variables.every(({name}) => byName.has(name));
    const pairs = variables.map(
      (variable, index) => [variable, namesMatch ? byName.get(variable.name) : this.loaded[index]] as const,
    );
    for (const [{name, shape}, entry] of pairs) {
      const misfit = entry?.slots.find((slot) => !sameShape(slot.shape, shape));
      if (misfit) {
        fail(
          `the optimizer's saved state for '${entry?.name}' has shape ${showShape(misfit.shape)}, but the variable '${name}' has ${showShape(shape)}.`,
        );
      }
    }
    for (const [{name}, entry] of pairs) if (entry) this.entries.set(name, {name, slots: entry.slots});
    for (const entry of this.loaded) {
      if (pairs.some(([, claimed]) => claimed === entry)) continue;
      if (this.entries.has(entry.name)) entry.slots.forEach((slot) => slot.dispose());
      else this.entries.set(entry.name, entry);
    }
    this.loaded = [];
  }

  private all(): Entry[] {
    return [...this.loaded, ...this.entries.values()];
  }

  /** Every variable's slot of the first kind, then of the second, and so on. */
  save(kinds: string[]): NamedTensor[] {
    return kinds.flatMap((kind, index) =>
      this.all().map(({name, slots}) => ({name: `${name}/${kind}`, tensor: slots[index]})),
    );
  }

  /** Replaces the state with copies of what `save` gave. */
  load(weights: NamedTensor[], kinds: string[]): void {
    const count = weights.length === 0 ? 0 : weights.length / kinds.length;
    const copy = (tensor: Tensor): Variable => tensor.variable(false);
    const loaded = weights.slice(0, count).map(({name}, index) => ({
      name: name.replace(/\/[^/]*$/, ''),
      slots: kinds.map((_, kind) => copy(weights[kind * count + index].tensor)),
    }));
    this.dispose();
    this.loaded = loaded;
  }

  dispose(): void {
    for (const {slots} of this.all()) for (const slot of slots) slot.dispose();
    this.entries.clear();
    this.loaded = [];
  }
}
