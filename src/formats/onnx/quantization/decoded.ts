// Keeps what executors decode from weights, so that interpreted runs do not decode and pack it again.
import {encodedOf} from '../../../compiler/calls.js';
import {release, retain} from '../../../compiler/replay.js';
import {weightOf} from '../../../compiler/weight-store.js';
import type {TypedArray} from '../../../core/dtypes.js';
import {scoped} from '../../../core/scopes.js';
import {adopt, type Tensor} from '../../../core/tensor.js';
import type {DataId, TensorInfo} from '../../../core/types.js';
import type {Context, Run} from '../../../graph/executor.js';
import {addResource} from '../../../graph/resources/handles.js';
import {valuesOf} from '../../../graph/values.js';

interface Store {
  weights: Set<DataId>;
  decoded: Map<string, TensorInfo>;
}

const stores = new WeakMap<Context, Store>();

function storeOf(context: Context): Store {
  if (!stores.has(context)) {
    const decoded = new Map<string, TensorInfo>();
    stores.set(context, {
      weights: new Set(Object.values(context.weights).map(({dataId}) => dataId)),
      decoded,
    });
    addResource(context.resources, {dispose: () => (decoded.forEach(release), decoded.clear())});
  }
  return stores.get(context) as Store;
}

/**
 * What `decode` makes of some tensors, and of what `recipe` names. If they are all weights it is made once, lasts as
 * long as the model, and is a fold of the first in the weight store.
 */
export function decodedOnce(
  {context}: Run,
  recipe: string,
  operands: (Tensor | undefined)[],
  decode: (areWeights: boolean) => Tensor,
): Tensor {
  const {weights, decoded} = storeOf(context);
  if (operands.some((x) => x && !weights.has(x.dataId))) return decode(false);
  const key = `${recipe} ${operands.map((x) => x && `${weightOf(x.dataId).id}[${x.shape}]`)}`;
  const known = decoded.get(key);
  if (known) return adopt(retain(known));
  const made = adopt(
    weightOf((operands[0] as Tensor).dataId).fold<TensorInfo>(key, () => scoped(() => decode(true))),
  );
  decoded.set(key, retain(made));
  return made;
}

/** Gives a weight's values, also after it is disposed. Those that are in a file are not held meanwhile. */
export function readerOf(x: Tensor): () => TypedArray {
  const encoded = encodedOf(x);
  if (encoded) return encoded.values;
  const values = valuesOf(x);
  return () => values;
}
