import {fail} from '../../../core/errors.js';
import {Tensor} from '../../../core/tensor.js';
import {gather} from '../../../ops/gathering.js';
import {stridedSlice} from '../../../ops/slicing.js';
import {fromStart, valuesIn} from './operator.js';

/** What stands between the brackets of `x[…]` for one axis. Null adds an axis. */
type Index = number | null | 'ellipsis' | {start?: number | null; stop?: number | null; step?: number | null};

/** Python's `x[key]`. */
export function getItem(x: Tensor, key: Index | Index[] | Tensor): Tensor {
  if (key instanceof Tensor) return gather(x, fromStart(key.cast('int32'), x.shape[0]));
  const indices = [key].flat().map((index): Index => {
    const read = valuesIn(index) as Index;
    if (Array.isArray(read)) fail('indexing by lists or tensors among slices is not supported.');
    return read && typeof read === 'object'
      ? {start: valuesIn(read.start), stop: valuesIn(read.stop), step: valuesIn(read.step)}
      : read;
  });
  const ranges = indices.map((index) =>
    typeof index === 'number'
      ? {start: index, stop: index + 1}
      : typeof index === 'object' && index
        ? index
        : {},
  );
  const maskOf = (isSet: (index: Index, axis: number) => boolean): number =>
    indices.reduce<number>((mask, index, axis) => mask | (Number(isSet(index, axis)) << axis), 0);
  return stridedSlice(
    x,
    ranges.map(({start}) => start ?? 0),
    ranges.map(({stop}) => stop ?? 0),
    ranges.map(({step}) => step ?? 1),
    maskOf((_, axis) => ranges[axis].start == null),
    maskOf((_, axis) => ranges[axis].stop == null),
    maskOf((index) => index === 'ellipsis'),
    maskOf((index) => index === null),
    maskOf((index) => typeof index === 'number'),
  );
}
