import {ownerOf} from '../../core/backend.js';
import {type Attributes, listInputs, mapInputs, type Traits} from '../../core/contract.js';
import {scoped} from '../../core/scopes.js';
import {runKernel, type Tensor, tensorOf} from '../../core/tensor.js';

/**
 * The traits of a kernel that is linear in its values. It takes complex numbers on every backend, as floats with
 * one more axis for the two parts. `withPartsAxis` gives the attributes that change, from the complex input's rank.
 */
export function byParts<A>(withPartsAxis?: (attrs: A, rank: number) => Partial<A>): Traits {
  return {
    accepts: ['complex64'],
    runBoxed(name, inputs, attrs): Tensor[] | undefined {
      const complex = listInputs(inputs).find(({dtype}) => dtype === 'complex64');
      if (!complex) return undefined;
      return scoped(() => {
        const values = ownerOf(complex.dataId).readSync(complex.dataId);
        const parts = tensorOf(values, [...complex.shape, 2], 'float32');
        const result = runKernel<Tensor>(
          name,
          mapInputs(inputs, (input) => (input === complex ? parts : (input as Tensor))),
          {...attrs, ...(withPartsAxis?.(attrs as A, complex.shape.length) as Attributes)},
        );
        return [tensorOf(result.dataSync(), result.shape.slice(0, -1), 'complex64')];
      });
    },
  };
}
