import {run, type Tensor} from '../../core/tensor.js';
import {isAllOnes} from '../../contracts/geometry/window.js';
import {BatchToSpaceND, SpaceToBatchND} from '../../contracts/movement.js';
import {AvgPool, type GeneralPoolAttrs, generalPoolWindow, MaxPool} from '../../contracts/pooling.js';

/** `Pool` as other kernels. The pixels that one dilated window can reach form an image of their own. */
export function generalPool({input: x}: {input: Tensor}, attrs: GeneralPoolAttrs): Tensor {
  const {
    input,
    filter: filterSize,
    strides,
    dilations: blockShape,
    padBefore,
    padAfter,
  } = generalPoolWindow(x.shape, attrs);
  const contract = attrs.poolingType === 'avg' ? AvgPool : MaxPool;
  if (isAllOnes(blockShape)) {
    return run(contract, {x}, {filterSize, strides, pad: attrs.pad, dimRoundingMode: attrs.dimRoundingMode});
  }
  const spare = blockShape.map(
    (block, axis) => (block - ((padBefore[axis] + input[axis] + padAfter[axis]) % block)) % block,
  );
  const paddings = spare.map((extra, axis) => [padBefore[axis], padAfter[axis] + extra]);
  const pooled = run(
    contract,
    {x: run(SpaceToBatchND, {x}, {blockShape, paddings})},
    {filterSize, strides, pad: 'valid'},
  );
  return run(BatchToSpaceND, {x: pooled}, {blockShape, crops: spare.map((extra) => [0, extra])});
}
