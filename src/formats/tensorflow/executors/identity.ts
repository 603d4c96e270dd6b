import {fail} from '../../../core/errors.js';
import {state} from '../../../core/state.js';
import {scalar} from '../../../ops/creation.js';
import {type Executor, ignoring, reading} from '../executor.js';
import {isNarrow, typeName} from '../narrow-types.js';
import {narrowed} from '../narrowing.js';
import {rawAttrsOf} from '../nodes.js';
import {valuesOf} from '../../../graph/values.js';

export const Identity: Executor = ([x]) => x;
export const Snapshot: Executor = ([x]) => x;
export const DeepCopy: Executor = ([x]) => x;
export const GuaranteeConst: Executor = ([x]) => x;
export const PlaceholderWithDefault = ignoring(['shape'], ([x]) => x);
export const IdentityN: Executor = (inputs) => inputs;

/** The types whose upper half int32 cannot stand for. A cast to one looks at its values. */
const UNSIGNED = /^UINT(32|64)$/;

export const Cast = reading(
  (_, node) => (UNSIGNED.test(typeName(rawAttrsOf(node).DstT)) ? [0] : []),
  ([x], {DstT, Truncate}, _, node) => {
    const type = typeName(rawAttrsOf(node).DstT);
    if (UNSIGNED.test(type) && valuesOf(x).some((value) => value <= -1 || value >= 2 ** 31))
      fail(`DstT=${type} is held in int32, so its values must be from 0 to 2^31 - 1.`);
    if (!isNarrow(type)) return x.cast(DstT);
    if (Truncate && DstT === 'float32') fail(`its attribute Truncate=true is not supported for ${type}.`);
    return narrowed(x.cast(DstT), type);
  },
);

/** It orders other nodes. A model may still list it as an output, so it gives one. */
export const NoOp: Executor = () => scalar(1);

/** No tape hears of the copy, so no gradient reaches the input. */
export const StopGradient: Executor = ([x]) => {
  state.kernelDepth++;
  try {
    return x.clone();
  } finally {
    state.kernelDepth--;
  }
};

export const PreventGradient = ignoring(['message'], (...args) => StopGradient(...args));
