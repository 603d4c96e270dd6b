import {ownerOf} from './backend.js';
import {type Attributes, type Inputs, listInputs, mapInputs, type Traits} from './contract.js';
import {EVERY_DTYPE} from './contracts.js';
import {type BackendValues, type DataType, filledBoxed, isBoxed} from './dtypes.js';
import {scoped} from './scopes.js';
import {sizeOf} from './shapes.js';
import {runKernel, type Tensor, tensorOf} from './tensor.js';
import type {TensorInfo} from './types.js';

/** Runs a kernel on the positions of strings or complex numbers. What it fills with zeros gets `padding`. */
export function moveByIndices(
  name: string,
  inputs: Inputs<TensorInfo>,
  attrs: Attributes,
  padding?: number | string,
): TensorInfo[] | undefined {
  if (!listInputs(inputs).some(({dtype}) => isBoxed(dtype))) return undefined;
  return scoped(() => {
    let dtype: DataType = 'string';
    // Positions count from 1, which leaves 0 for the padding.
    const sources: {values: BackendValues; at: number}[] = [];
    const indexed = mapInputs(inputs, (input) => {
      if (!isBoxed(input.dtype)) return input as Tensor;
      dtype = input.dtype;
      const values = ownerOf(input.dataId).readSync(input.dataId);
      const indices = Int32Array.from({length: sizeOf(input.shape)}, (_, at) => sources.push({values, at}));
      return tensorOf(indices, input.shape, 'int32');
    });
    return [runKernel(name, indexed, attrs)].flat().map((moved) => {
      const result = filledBoxed(dtype, moved.size, padding);
      const width = dtype === 'string' ? 1 : 2;
      moved.dataSync().forEach((index, to) => {
        if (index === 0) return;
        const {values, at} = sources[index - 1];
        for (let part = 0; part < width; part++) result[to * width + part] = values[at * width + part];
      });
      return tensorOf(result, moved.shape, dtype);
    });
  });
}

/**
 * The traits of a kernel that only moves elements about. It takes strings and complex numbers on every backend
 * with no code of its own: their positions go through its int32 form, and the host looks them up.
 */
export const moves: Traits = {accepts: EVERY_DTYPE, runBoxed: moveByIndices};
