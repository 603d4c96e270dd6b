import {type DataType, isDataType} from '../../core/dtypes.js';
import {fail} from '../../core/errors.js';
import type {ConfigDict} from '../../core/serializable.js';
import {blaming} from './blame.js';
import {type AnyTensors, type DisposeResult, Layer, Node, SymbolicTensor} from './layer.js';
import {numbered} from './names.js';
import type {Shape} from './types.js';

export interface InputLayerArgs {
  inputShape?: Shape;
  batchSize?: number;
  batchInputShape?: Shape;
  dtype?: DataType;
  sparse?: boolean;
  name?: string;
}

/** Where a model's graph starts. */
export class InputLayer extends Layer {
  static readonly className = 'InputLayer';
  override traceable = true;
  sparse: boolean;

  constructor(args: InputLayerArgs) {
    super({...args, name: args?.name ?? numbered('input'), trainable: false});
    blaming(this.name, () => {
      if (!this.batchInputShape || (args.inputShape && args.batchInputShape)) {
        fail('an input needs either the shape of one example or that of a batch, and not both.');
      }
      if (!isDataType(this.dtype)) fail(`there is no dtype '${this.dtype}'.`);
    });
    this.sparse = args.sparse ?? false;
    this.built = true;
    this.inputSpec = [{shape: this.batchInputShape}];
    const tensor = new SymbolicTensor(this.dtype, this.batchInputShape, this, [], {}, this.name);
    this.inboundNodes.push(new Node(this, [tensor], [tensor]));
  }

  override get isUserDefined(): boolean {
    return false;
  }

  override apply(): AnyTensors {
    return blaming(this.name, () => fail('an input layer cannot be applied: use its output.'));
  }

  override dispose(): DisposeResult {
    return {refCountAfterDispose: 0, numDisposedVariables: 0};
  }

  override getConfig(): ConfigDict {
    const {batchInputShape, dtype, sparse, name} = this;
    return {batchInputShape, dtype, sparse, name};
  }
}

export interface InputConfig {
  /** The shape of one example. */
  shape?: Shape;
  /** The shape of a batch. */
  batchShape?: Shape;
  name?: string;
  dtype?: DataType;
  sparse?: boolean;
}

/** A symbolic tensor that stands for an input of a model. */
export function input({shape, batchShape, ...rest}: InputConfig): SymbolicTensor {
  return new InputLayer({...rest, inputShape: shape, batchInputShape: batchShape}).output as SymbolicTensor;
}

/** A layer that says what a sequential model takes. */
export function inputLayer(args: InputLayerArgs): InputLayer {
  return new InputLayer(args);
}
