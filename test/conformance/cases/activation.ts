import {type Draw, REAL} from '../draw.js';
import {binaryCase, unaryCase} from '../elementwise-cases.js';

const slope = (draw: Draw) => ({alpha: draw.pick([0, 0.2, -1.5, 3])});

export const Relu = unaryCase();
export const Relu6 = unaryCase({high: 9});
export const Elu = unaryCase();
export const Selu = unaryCase();
export const Sigmoid = unaryCase({low: -12, high: 12});
export const Softplus = unaryCase({low: -12, high: 12});
export const LeakyRelu = unaryCase({}, REAL, slope);
export const Step = unaryCase({}, REAL, slope);
export const Prelu = binaryCase(REAL, {x: {}, alpha: {}});
export const EluGrad = binaryCase(['float32'], {dy: {}, y: {}});

export const ClipByValue = unaryCase({}, REAL, (draw) => ({
  clipValueMin: draw.pick([-Infinity, -2.5, 0]),
  clipValueMax: draw.pick([0, 1, 2.5, Infinity]),
}));
