import {fail} from '../../core/errors.js';
import {scoped} from '../../core/scopes.js';
import {copyIfForeign, isAnyTensor, type Tensor} from '../../core/tensor.js';
import type {TensorLike} from '../../core/types.js';
import {tensor} from '../../ops/creation.js';
import {blaming} from './blame.js';

/** Examples for `adapt`: a tensor or nested lists. */
export type AdaptBatch = Tensor | TensorLike;

/** A dataset of batches. */
export interface AdaptDataset {
  forEachAsync(visit: (batch: never) => void): Promise<void>;
}

/** What `adapt` gives: a promise for a dataset, and nothing for one batch. */
export type Adapted<Data> = Data extends AdaptDataset ? Promise<void> : undefined;

/** Shows a layer each batch, and then lets it finish. */
export function adapting<Data extends AdaptBatch | AdaptDataset>(
  layerName: string,
  data: Data,
  take: (batch: Tensor) => void,
  finish: () => void,
): Adapted<Data> {
  let count = 0;
  const visit = (batch: AdaptBatch): void =>
    blaming(layerName, () =>
      scoped(() => {
        const isWhole =
          !isAnyTensor(batch) &&
          [batch as unknown].flat(Infinity).every((one) => one === ((one as number) | 0));
        const x = isAnyTensor(batch)
          ? copyIfForeign(batch as Tensor)
          : tensor(batch as number[], undefined, isWhole ? 'int32' : undefined);
        count += x.size;
        if (x.size > 0) take(x);
      }),
    );
  const end = (): void =>
    blaming(layerName, () => (count > 0 ? scoped(finish) : fail('there is no data to adapt to.')));
  if ('forEachAsync' in Object(data))
    return (data as AdaptDataset).forEachAsync(visit).then(end) as Adapted<Data>;
  visit(data as AdaptBatch);
  end();
  return undefined as Adapted<Data>;
}
