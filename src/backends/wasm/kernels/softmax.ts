import {LogSoftmax, Softmax} from '../../../contracts/softmax.js';
import {implement} from '../forms.js';
import {logProbabilities, normalize, probabilities} from '../loops/softmax.js';

export const softmaxKernel = implement(Softmax, ({logits}, _, out, launcher) =>
  normalize(launcher, logits, probabilities, out),
);

export const logSoftmaxKernel = implement(LogSoftmax, ({logits}, _, out, launcher) =>
  normalize(launcher, logits, logProbabilities, out),
);
