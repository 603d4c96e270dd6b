import {drawChannels, TAME} from '../draw-window.js';
import {type CaseMaker, type Draw, EVERY, type TensorData} from '../draw.js';

const drawSize = (draw: Draw) => [0, 1].map(() => draw.int(1, draw.smooth ? 4 : draw.pick([3, 9, 14])));
const drawImages = (draw: Draw) => [draw.int(1, 2), ...drawSize(draw), drawChannels(draw)];
const drawOptions = (draw: Draw) => draw.pick([{}, {alignCorners: true}, {halfPixelCenters: true}]);

export const ResizeBilinear: CaseMaker = (draw) => ({
  inputs: {images: draw.tensor(drawImages(draw), 'float32', TAME)},
  attrs: {size: drawSize(draw), ...drawOptions(draw)},
});

export const ResizeNearestNeighbor: CaseMaker = (draw) => ({
  inputs: {images: draw.tensor(drawImages(draw), draw.dtype())},
  attrs: {size: drawSize(draw), ...drawOptions(draw)},
});

export const ResizeBilinearGrad: CaseMaker = (draw) => {
  const [shape, size] = [drawImages(draw), drawSize(draw)];
  const dy = draw.tensor([shape[0], ...size, shape[3]], 'float32', TAME);
  return {inputs: {images: draw.tensor(shape), dy}, attrs: {size, ...drawOptions(draw)}};
};

export const ResizeNearestNeighborGrad = ResizeBilinearGrad;

export const CropAndResize: CaseMaker = (draw) => {
  const [image, count, method] = [
    draw.tensor(drawImages(draw), 'float32', TAME),
    draw.int(1, 3),
    draw.pick(['bilinear', 'nearest']),
  ];
  const boxes = draw.tensor([count, 4], 'float32', {low: -0.2, high: 1.2, awkward: false});
  return {
    inputs: {image, boxes, boxInd: draw.indices([count], image.shape[0])},
    attrs: {cropSize: drawSize(draw), method, extrapolationValue: draw.pick([0, 3])},
    constants: method === 'nearest' ? ['boxes'] : [],
    tolerance: 1e-4,
  };
};

export const Transform: CaseMaker = (draw) => {
  const image = draw.tensor(drawImages(draw), 'float32', TAME);
  const count = draw.pick([1, image.shape[0]]);
  const spread = [1, 1, 6, 1, 1, 6, 0.02, 0.02];
  const values = Array.from({length: 8 * count}, (_, at) =>
    Math.fround((2 * draw.random() - 1) * spread[at % 8]),
  );
  const transforms: TensorData = {shape: [count, 8], dtype: 'float32', values};
  const attrs = {
    interpolation: draw.pick(['bilinear', 'nearest']),
    fillMode: draw.pick(['constant', 'reflect', 'wrap', 'nearest']),
    fillValue: draw.pick([0, 3]),
    outputShape: draw.chance() ? drawSize(draw) : undefined,
  };
  return {inputs: {image, transforms}, attrs, constants: ['transforms'], tolerance: 1e-4};
};

export const RotateWithOffset: CaseMaker = (draw) => ({
  inputs: {image: draw.tensor(drawImages(draw))},
  attrs: {
    radians: 7 * draw.random(),
    fillValue: draw.pick([0, 9, [1, 2, 3]]),
    center: draw.pick([0.5, [0.25, 0.8]]),
  },
});

export const FlipLeftRight: CaseMaker = (draw) => ({
  inputs: {image: draw.tensor(draw.shape(4, 4), draw.dtype(EVERY))},
});

const suppression =
  (extra: (draw: Draw) => object): CaseMaker =>
  (draw) => {
    const count = draw.int(0, 20);
    return {
      inputs: {
        boxes: draw.tensor([count, 4], 'float32', TAME),
        scores: draw.tensor([count], 'float32', {...TAME, low: 0}),
      },
      attrs: {
        maxOutputSize: draw.int(0, 12),
        iouThreshold: draw.random(),
        scoreThreshold: draw.pick([-Infinity, 0.5]),
        ...extra(draw),
      },
    };
  };

export const NonMaxSuppressionV3 = suppression(() => ({}));
export const NonMaxSuppressionV4 = suppression((draw) => ({padToMaxOutputSize: draw.chance()}));
export const NonMaxSuppressionV5 = suppression((draw) => ({softNmsSigma: draw.pick([0, 0.5])}));
