import {sameShape} from '../../../core/shapes.js';
import {ClipByValue, EluGrad, LeakyRelu, Prelu, Step} from '../../../contracts/activation.js';
import {LogSoftmax, Softmax} from '../../../contracts/softmax.js';
import {call, constant, reshape} from '../eager.js';
import {FLOATS, implement} from '../forms.js';
import type {Handle} from '../handles.js';

export const eluGradKernel = implement(EluGrad, FLOATS, ({dy, y}) =>
  sameShape(dy.shape, y.shape) ? call('EluGrad', [dy.handle, y.handle]) : undefined,
);

function leak(x: Handle, slope: Handle): Handle {
  return call('SelectV2', [call('Less', [x, constant(0, 'float32')]), call('Mul', [x, slope]), x]);
}

export const preluKernel = implement(Prelu, FLOATS, ({x, alpha}) => leak(x.handle, alpha.handle));

export const leakyReluKernel = implement(LeakyRelu, FLOATS, ({x}, {alpha}) =>
  alpha > 0 && alpha < 1
    ? call('LeakyRelu', [x.handle], {alpha: {float: alpha}})
    : leak(x.handle, constant(alpha, 'float32')),
);

export const stepKernel = implement(Step, FLOATS, ({x: {handle: x}}, {alpha}) => {
  const [zero, one, low] = [0, 1, alpha].map((value) => constant(value, 'float32'));
  const rest = call('SelectV2', [call('IsNan', [x]), x, low]);
  return call('SelectV2', [call('Greater', [x, zero]), one, rest]);
});

export const clipByValueKernel = implement(ClipByValue, FLOATS, ({x}, {clipValueMin, clipValueMax}) =>
  call('Minimum', [
    call('Maximum', [x.handle, constant(clipValueMin, 'float32')]),
    constant(clipValueMax, 'float32'),
  ]),
);

export const softmaxKernel = implement(Softmax, FLOATS, ({logits}) =>
  call('Softmax', [reshape(logits.handle, [-1, ...logits.shape.slice(-1)])]),
);

export const logSoftmaxKernel = implement(LogSoftmax, FLOATS, ({logits}) =>
  call('LogSoftmax', [reshape(logits.handle, [-1, ...logits.shape.slice(-1)])]),
);
