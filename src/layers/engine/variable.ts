import type {DataType} from '../../core/dtypes.js';
import {fail} from '../../core/errors.js';
import {scoped} from '../../core/scopes.js';
import {sameShape} from '../../core/shapes.js';
import type {Tensor, Variable} from '../../core/tensor.js';
import type {Constraint} from '../weights/constraints.js';
import {scopedName, uniqueName} from './names.js';
import {type Shape, show} from './types.js';

let nextId = 0;

/** One weight of a layer. */
export class LayerVariable {
  readonly id = nextId++;
  readonly shape: Shape;
  /** Unique in the process. */
  readonly name: string;
  /** The name before it was made unique, under which it is saved. */
  readonly originalName: string;
  /** How often it has been read. */
  reads = 0;
  protected readonly val: Variable;

  constructor(
    initial: Tensor,
    readonly dtype: DataType = 'float32',
    name = 'Variable',
    trainable = true,
    readonly constraint: Constraint | null = null,
  ) {
    this.shape = initial.shape;
    this.originalName = scopedName(name);
    this.name = uniqueName(this.originalName);
    this.val = initial.variable(trainable, this.name, dtype);
  }

  /** The variable itself, not a copy. */
  read(): Variable {
    if (this.val.isDisposed) fail(`The weight '${this.name}' is disposed.`);
    this.reads++;
    return this.val;
  }

  /** Takes new values, within the constraint if there is one. */
  write(value: Tensor): this {
    if (!sameShape(value.shape, this.shape)) {
      fail(`The weight '${this.name}' has shape ${show(this.shape)} and cannot take ${show(value.shape)}.`);
    }
    scoped(() => this.read().assign(this.constraint?.apply(value) ?? value));
    return this;
  }

  dispose(): void {
    this.read().dispose();
  }

  get isDisposed(): boolean {
    return this.val.isDisposed;
  }

  get trainable(): boolean {
    return this.val.trainable;
  }

  set trainable(trainable: boolean) {
    this.val.trainable = trainable;
  }
}
