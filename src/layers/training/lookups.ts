import {customGrad, type GradSaveFunc} from '../../core/differentiation.js';
import {dispose, keep} from '../../core/scopes.js';
import type {Tensor} from '../../core/tensor.js';
import type {Tensor1D} from '../../core/types.js';
import {concat} from '../../ops/joining.js';
import type {Slices} from '../../train/slices.js';
import {extensions} from '../engine/extensions.js';
import type {LayerVariable} from '../engine/variable.js';

/** Collects the gradients of the rows that a step takes from the embeddings of Keras layers. */
export class Lookups {
  private readonly found = new Map<LayerVariable, {keras: 2 | 3; calls: number; parts: [Tensor, Tensor][]}>();
  /** The tables that the step uses in no other way, as a regularizer or a tied layer does. */
  private readonly plain = new Map<string, LayerVariable>();

  watch<T>(weights: LayerVariable[], run: () => T): T {
    const before = weights.map(({reads}) => reads);
    const outer = extensions.onLookup;
    extensions.onLookup = (table, indices, rows, keras) => {
      const entry = this.found.get(table) ?? {keras, calls: 0, parts: []};
      this.found.set(table, {...entry, calls: entry.calls + 1});
      const noting = customGrad((given, save) => {
        (save as GradSaveFunc)([indices]);
        const gradFunc = (dy: Tensor, [saved]: Tensor[]): Tensor => {
          entry.parts.push([keep(saved.flatten()), keep(dy.reshape([-1, table.shape[1] as number]))]);
          return dy.clone();
        };
        return {value: (given as Tensor).clone(), gradFunc};
      });
      return noting(rows);
    };
    try {
      return run();
    } finally {
      extensions.onLookup = outer;
      weights.forEach(
        (weight, at) =>
          weight.reads - before[at] === this.found.get(weight)?.calls && this.plain.set(weight.name, weight),
      );
    }
  }

  slicesOf = (name: string): Slices | undefined => {
    const {keras, parts = []} = this.found.get(this.plain.get(name) as LayerVariable) ?? {};
    if (parts.length === 0) return undefined;
    const [indices, rows] = [0, 1].map((at) => concat(parts.map((part) => part[at])));
    return {indices: indices as Tensor1D, rows, isSquaredApart: keras === 3};
  };

  dispose(): void {
    for (const {parts} of this.found.values()) dispose(parts);
  }
}
