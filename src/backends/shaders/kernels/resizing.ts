import type {KernelConfig} from '../../../core/kernel-registry.js';
import {lanesAlong} from '../../../kernels/geometry/lanes.js';
import {linearTable, nearestTable, type ResizeOptions} from '../../../kernels/geometry/resampling.js';
import {
  ResizeBilinear,
  ResizeBilinearGrad,
  type ResizeGrad,
  ResizeNearestNeighbor,
  ResizeNearestNeighborGrad,
} from '../../../kernels/resampling.js';
import {bitsOf, type Operand, perElement, table, temporary} from '../dispatch.js';
import {implement} from '../forms.js';

/** The input pixels that one output pixel takes along an axis, each with its weight. */
type Shares = [index: number, weight: number][];
type SharesOf = (inLength: number, outLength: number, options: ResizeOptions) => Shares[];

const linearShares: SharesOf = (...axis) => {
  const {lower, upper, fraction} = linearTable(...axis);
  return Array.from(fraction, (part, at): Shares => [
    [lower[at], 1 - part],
    [upper[at], part],
  ]);
};

const nearestShares: SharesOf = (...axis) =>
  Array.from(nearestTable(...axis), (index): Shares => [[index, 1]]);

/** Code that locates an output element in `places`, which has a vector for each row and then each column. */
const LOCATE = `int pixel = at / channels;
  int line = pixel / outSize.y;
  int image = line / outSize.x;
  ivec4 row = placesInts(4 * (line - image * outSize.x));
  ivec4 column = placesInts(4 * (outSize.x + pixel - line * outSize.y));
  int start = image * inSize.x * inSize.y * channels + at - pixel * channels;`;

/** `placesOf` gives, along an axis, the two pixels that each output pixel lies between and the bits of how far. */
function resize(
  result: string,
  images: Operand,
  placesOf: (inLength: number, outLength: number) => number[][],
  out: Operand,
): void {
  const [, height, width, channels] = images.shape;
  const places = [width * channels, channels].flatMap((stride, axis) =>
    placesOf(images.shape[axis + 1], out.shape[axis + 1]).flatMap(([lower, upper = lower, part = 0]) => [
      lower * stride,
      upper * stride,
      part,
      0,
    ]),
  );
  const uniforms = {channels, inSize: [height, width], outSize: out.shape.slice(1, 3)};
  perElement(
    `Value element(int at) {\n${LOCATE}\n${result}\n}`,
    {images, places: table(Int32Array.from(places))},
    uniforms,
    out,
    {run: channels},
  );
}

export const resizeBilinearKernel = implement(ResizeBilinear, ({images}, attrs, out) => {
  const blend = `Value above = imagesValue(start + row.x + column.x);
    Value below = imagesValue(start + row.y + column.x);
    above += (imagesValue(start + row.x + column.y) - above) * floatOf(column.z);
    below += (imagesValue(start + row.y + column.y) - below) * floatOf(column.z);
    return above + (below - above) * floatOf(row.z);`;
  const placesOf = (inLength: number, outLength: number): number[][] => {
    const {lower, upper, fraction} = linearTable(inLength, outLength, attrs);
    return Array.from(fraction, (part, at) => [lower[at], upper[at], bitsOf(part)]);
  };
  resize(blend, images, placesOf, out);
});

export const resizeNearestNeighborKernel = implement(ResizeNearestNeighbor, ({images}, attrs, out) => {
  const placesOf = (inLength: number, outLength: number): number[][] =>
    Array.from(nearestTable(inLength, outLength, attrs), (index) => [index]);
  resize('return imagesValue(start + row.x + column.x);', images, placesOf, out);
});

/** Along one axis, gives each input pixel the weighted sum of the gradients of the output pixels that took from it. */
function collect(dy: Operand, axis: number, shares: Shares[], out: Operand): void {
  const {length, inner} = lanesAlong(out.shape, axis);
  const takers = Array.from({length}, (): number[] => []);
  shares.forEach((taken, taker) =>
    taken.forEach(([index, weight]) => takers[index].push(taker, bitsOf(weight))),
  );
  let end = length + 1;
  const bounds = [end, ...takers.map((pairs) => (end += pairs.length))];
  const source = `Value element(int at) {
    int line = at / inner;
    int index = line % inLength;
    Value sum = Value(0);
    for (int pair = takersInt(index); pair < takersInt(index + 1); pair += 2) {
      sum += takersFloat(pair + 1) * dyValue((line / inLength * outLength + takersInt(pair) - line) * inner + at);
    }
    return sum;
  }`;
  const operands = {dy, takers: table(Int32Array.from(bounds.concat(takers.flat())))};
  perElement(source, operands, {inner, inLength: length, outLength: shares.length}, out, {run: inner});
}

function resizeGrad(contract: ResizeGrad, sharesOf: SharesOf): KernelConfig {
  return implement(contract, ({dy}, attrs, out) => {
    const rows = temporary([dy.shape[0], out.shape[1], ...dy.shape.slice(2)]);
    collect(dy, 1, sharesOf(out.shape[1], dy.shape[1], attrs), rows);
    collect(rows, 2, sharesOf(out.shape[2], dy.shape[2], attrs), out);
  });
}

export const resizeBilinearGradKernel = resizeGrad(ResizeBilinearGrad, linearShares);

export const resizeNearestNeighborGradKernel = resizeGrad(ResizeNearestNeighborGrad, nearestShares);
