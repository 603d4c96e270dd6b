import {run, type Tensor} from '../../core/tensor.js';
import {Reverse} from '../../kernels/movement.js';

export function flipLeftRight({image}: {image: Tensor}): Tensor {
  return run(Reverse, {x: image}, {dims: [2]});
}
