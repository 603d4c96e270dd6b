import {fail} from '../../core/errors.js';
import {checkShape, sameShape} from '../../core/shapes.js';
import type {Constant} from './constants.js';
import type {FileTensor, Quantization} from './schema.js';

/** Sparse and shared buffers take more room as tensors than in the file. A model may always have this many values. */
const MAX_EXPANSION = 2 ** 28;

/** The most values that a byte of the file may become beyond that. */
const VALUES_PER_BYTE = 16;

function isSame(a: Quantization | undefined, b: Quantization | undefined): boolean {
  if (!a || !b || a.blocks || b.blocks) return a === b;
  return (
    a.axis === b.axis && sameShape([...a.scales], [...b.scales]) && sameShape(a.zeroPoints, b.zeroPoints)
  );
}

/** Gives one name to each of a model's values, weights and variables. A file's own may be empty, or repeat. */
export class Names {
  readonly weights = new Map<string, Constant>();
  private readonly counts = new Map<string, number>([['', 1]]);
  private readonly tensors = new Map<FileTensor, string>();
  private readonly lastWeights = new Map<Uint8Array, string>();
  private readonly handles = new Map<unknown, number>();
  private weightSize = 0;

  constructor(private readonly fileLength: number) {}

  /** A name that nothing else has, which is the wanted one if that is free. */
  fresh(wanted: string): string {
    let name = wanted;
    while (this.counts.has(name)) {
      const count = this.counts.get(wanted) as number;
      this.counts.set(wanted, count + 1);
      name = `${wanted || 'tensor'}#${count}`;
    }
    this.counts.set(name, 1);
    return name;
  }

  of(tensor: FileTensor): string {
    if (!this.tensors.has(tensor)) this.tensors.set(tensor, this.fresh(tensor.name));
    return this.tensors.get(tensor) as string;
  }

  /** The weight that has a constant's values. Subgraphs each have a tensor of their own for a buffer that they share. */
  weight(constant: Constant, wanted: string): string {
    const {tensor, quantization} = constant;
    const last = this.lastWeights.get(tensor.data) ?? '';
    const known = this.weights.get(last);
    const isAlike = (other: FileTensor): boolean =>
      other.type === tensor.type &&
      other.sparsity === tensor.sparsity &&
      sameShape(other.shape, tensor.shape);
    if (known && isAlike(known.tensor) && isSame(known.quantization, quantization)) return last;
    this.weights.set(wanted, constant);
    this.lastWeights.set(tensor.data, wanted);
    this.count(tensor);
    return wanted;
  }

  /** The number of a variable, which goes by a text or by its tensor. */
  handle(key: string | FileTensor): number {
    if (!this.handles.has(key)) {
      this.handles.set(key, this.handles.size + 1);
      if (typeof key !== 'string') this.count(key);
    }
    return this.handles.get(key) as number;
  }

  private count({name, shape}: FileTensor): void {
    this.weightSize += checkShape(shape);
    if (this.weightSize > Math.max(MAX_EXPANSION, VALUES_PER_BYTE * this.fileLength))
      fail(
        `with the tensor '${name}' the weights have ${this.weightSize} values, too many for a file of ${this.fileLength} bytes.`,
      );
  }
}
