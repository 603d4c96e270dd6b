import {getImageCenter, rotationFill} from '../../../kernels/geometry/resampling.js';
import {
  CropAndResize,
  type FillMode,
  FlipLeftRight,
  RotateWithOffset,
  Transform,
} from '../../../kernels/resampling.js';
import {flipLeftRight} from '../../composites/image.js';
import {bitsOf, type Operand, perElement, type Uniforms} from '../dispatch.js';
import {implement, implementComposite} from '../forms.js';
import {checkIndices} from '../routines/rows.js';

/** A coordinate that is outside every image. */
const NOWHERE = '-2.0';

/**
 * Fills each output pixel by bilinear sampling. `source` has `vec3 locate(int index, float row, float column)`, which
 * gives the image, the row and the column to sample. Outside lies `fillOf(channel)`, one value from channel 3 on.
 */
function warp(
  source: string,
  operands: Record<string, Operand>,
  uniforms: Uniforms,
  fillOf: (channel: number) => number,
  out: Operand,
): void {
  const [batch, height, width, channels] = operands.image.shape;
  const sampling = `float valueAt(ivec3 place, int channel) {
      bool inside = place.x >= 0 && place.x < batch && place.y >= 0 && place.y < height && place.z >= 0 && place.z < width;
      return select(floatOf(fills[min(channel, 3)]), imageFloat(((place.x * height + place.y) * width + place.z) * channels + channel), inside);
    }
    float blend(float low, float high, float part) {
      return select(low, low + (high - low) * part, part > 0.0);
    }
    float element(int at) {
      int pixel = at / channels;
      int channel = at - pixel * channels;
      int line = pixel / columns;
      vec3 place = locate(line / rows, float(line % rows), float(pixel - line * columns));
      place = clamp(place, vec3(${NOWHERE}), vec3(1e9));
      vec3 part = place - floor(place);
      ivec3 corner = ivec3(floor(place));
      float above = blend(valueAt(corner, channel), valueAt(corner + ivec3(0, 0, 1), channel), part.z);
      float below = blend(valueAt(corner + ivec3(0, 1, 0), channel), valueAt(corner + ivec3(0, 1, 1), channel), part.z);
      return blend(above, below, part.y);
    }`;
  const fills = [0, 1, 2, 3].map((channel) => bitsOf(fillOf(channel)));
  const [, rows, columns] = out.shape;
  perElement(
    `${source}\n${sampling}`,
    operands,
    {...uniforms, batch, height, width, channels, rows, columns, fills},
    out,
  );
}

export const cropAndResizeKernel = implement(CropAndResize, ({image, boxes, boxInd}, attrs, out) => {
  checkIndices(boxInd, [image.shape[0]]);
  // Rounding can carry the last sample out of its box, and so out of the image.
  const source = `float along(float start, float end, float index, int samples, int size) {
      float last = float(size - 1);
      float place = select(0.5 * (start + end) * last, start * last + index * ((end - start) * last / float(samples - 1)), samples > 1);
      bool isNumber = (intOf(place) & 0x7fffffff) <= 0x7f800000;
      place = clamp(place, min(start, end) * last, max(start, end) * last);
      float snapped = select(place, floor(place + 0.5), isNearest == 1);
      return select(${NOWHERE}, snapped, isNumber && place >= 0.0 && place <= last);
    }
    vec3 locate(int index, float row, float column) {
      vec4 box = boxesFloats(4 * index);
      return vec3(float(boxIndInt(index)), along(box.x, box.z, row, rows, height), along(box.y, box.w, column, columns, width));
    }`;
  warp(
    source,
    {image, boxes, boxInd},
    {isNearest: Number(attrs.method === 'nearest')},
    () => attrs.extrapolationValue,
    out,
  );
});

/** How a coordinate outside an axis comes back into it. TensorFlow counts wraps in steps of `size - 1`. */
const FOLDS: Record<FillMode, string> = {
  constant: '',
  nearest: '',
  wrap: 'place -= size * (trunc(place / last) - select(0.0, 1.0, place < 0.0));',
  reflect: `place -= 2.0 * size * trunc(place / (2.0 * size));
    place = select(place, 2.0 * size - place - 1.0, place >= size);
    place = select(place, select(-place - 1.0, place + 2.0 * size, place < -size), given < 0.0 && place < 0.0);`,
};

export const transformKernel = implement(Transform, ({image, transforms}, attrs, out) => {
  const source = `float bringInside(float given, float size) {
      float last = size - 1.0;
      float place = given;
      if (last > 0.0 && (place < 0.0 || place > last)) {
        ${FOLDS[attrs.fillMode]}
      }
      return ${attrs.fillMode === 'constant' ? 'place' : 'clamp(place, 0.0, last)'};
    }
    vec3 locate(int index, float row, float column) {
      vec4 first = transformsFloats(index * matrixStep);
      vec4 second = transformsFloats(index * matrixStep + 4);
      float scale = second.z * column + second.w * row + 1.0;
      float y = bringInside((first.w * column + second.x * row + second.y) / scale, float(height));
      float x = bringInside((first.x * column + first.y * row + first.z) / scale, float(width));
      vec3 place = vec3(float(index), y, x);
      if (isNearest == 1) {
        place = sign(place) * floor(abs(place) + 0.5);
      }
      if (scale == 0.0 || (intOf(scale) & 0x7fffffff) > 0x7f800000) {
        place = vec3(${NOWHERE});
      }
      return place;
    }`;
  const uniforms = {
    matrixStep: transforms.shape[0] === 1 ? 0 : 8,
    isNearest: Number(attrs.interpolation === 'nearest'),
  };
  warp(source, {image, transforms}, uniforms, () => attrs.fillValue, out);
});

export const rotateWithOffsetKernel = implement(
  RotateWithOffset,
  ({image}, {radians, fillValue, center}, out) => {
    const source = `vec3 locate(int index, float row, float column) {
    vec4 turn = fromBits(rotation);
    float x = column - turn.z;
    float y = row - turn.w;
    return floor(vec3(float(index), x * turn.x + y * turn.y + turn.w, x * turn.y - y * turn.x + turn.z) + 0.5);
  }`;
    const rotation = [
      Math.sin(radians),
      Math.cos(radians),
      ...getImageCenter(center, image.shape[1], image.shape[2]),
    ];
    warp(
      source,
      {image},
      {rotation: rotation.map((value) => bitsOf(value))},
      (channel) => rotationFill(fillValue, channel),
      out,
    );
  },
);

export const flipLeftRightKernel = implementComposite(FlipLeftRight, flipLeftRight);
