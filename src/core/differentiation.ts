import {toTensor, toTensors} from './conversion.js';
import {fail} from './errors.js';
import type {NamedGradientMap} from './gradient-registry.js';
import {dispose, scoped} from './scopes.js';
import {sameShape, showShape} from './shapes.js';
import {state} from './state.js';
import {recordCustomCall, snapshotOf, Tape} from './tape.js';
import {copyIfForeign, isAnyTensor, registeredVariables, Tensor, Variable} from './tensor.js';
import type {NamedTensorMap, Scalar, TensorLike} from './types.js';

function checkFunction(caller: string, f: unknown): void {
  if (typeof f !== 'function') fail(`${caller}: it needs a function, but got ${typeof f}.`);
}

/** The value of `f` and its gradient for each of `xs`; undefined for one that the value does not depend on. */
export function differentiate<T extends Tensor>(
  caller: string,
  f: () => T,
  xs: Tensor[],
  dy?: Tensor | null,
): {value: T; grads: (Tensor | undefined)[]} {
  if (!Array.isArray(xs) || xs.length === 0 || !xs.every((x) => x instanceof Tensor)) {
    fail(`${caller}: it needs at least one tensor to differentiate by, and only tensors.`);
  }
  if (dy != null && !(dy instanceof Tensor && (dy.dtype === 'float32' || dy.dtype === 'complex64'))) {
    fail(`${caller}: dy must be a float32 tensor.`);
  }
  const tape = new Tape(xs);
  try {
    return scoped(() => {
      const value = tape.watch(() => scoped(f));
      if (!(value instanceof Tensor)) fail(`${caller}: the function must return a tensor.`);
      if (dy && !sameShape(dy.shape, value.shape)) {
        fail(
          `${caller}: dy has shape ${showShape(dy.shape)} but the function's value has ${showShape(value.shape)}.`,
        );
      }
      return {value, grads: tape.backpropagate(value, dy)};
    });
  } finally {
    tape.dispose();
  }
}

function differentiateAll<T extends Tensor>(
  caller: string,
  f: (...xs: Tensor[]) => T,
  xs: Tensor[],
  dy?: Tensor | null,
): {value: T; grads: Tensor[]} {
  return scoped(() => {
    const own = Array.isArray(xs) ? xs.map(copyIfForeign) : xs;
    const {value, grads} = differentiate(caller, () => f(...own), own, copyIfForeign(dy));
    const connected = grads.map(
      (dx, index) =>
        dx ??
        fail(
          `${caller}: the function's value does not depend on argument ${index}, or was computed outside it.`,
        ),
    );
    return {value, grads: connected};
  });
}

/** Turns `f(x1, x2, …)` into a function of `[x1, x2, …]` that gives the gradient for each. */
export function grads(
  f: (...args: Tensor[]) => Tensor,
): (args: (Tensor | TensorLike)[], dy?: Tensor | TensorLike) => Tensor[] {
  checkFunction('grads', f);
  return (args, dy) =>
    scoped(
      () =>
        differentiateAll('grads', f, toTensors(args, 'args'), dy == null ? null : toTensor(dy, 'dy')).grads,
    );
}

/**
 * Turns `f(x)` into a function that gives its gradient at `x`, weighted by `dy` if given.
 * @example
 * tf.grad((x) => x.square())(tf.tensor([1, 3])).arraySync(); // [2, 6]
 */
export function grad(f: (x: Tensor) => Tensor): (x: TensorLike | Tensor, dy?: TensorLike | Tensor) => Tensor {
  checkFunction('grad', f);
  return (x, dy) =>
    scoped(
      () => differentiateAll('grad', f, [toTensor(x, 'x')], dy == null ? null : toTensor(dy, 'dy')).grads[0],
    );
}

/** Like `grads`, but also gives the value of `f`. */
export function valueAndGrads<O extends Tensor>(
  f: (...args: Tensor[]) => O,
): (args: Tensor[], dy?: O) => {grads: Tensor[]; value: O} {
  checkFunction('valueAndGrads', f);
  return (args, dy) => differentiateAll('valueAndGrads', f, args, dy);
}

/** Like `grad`, but also gives the value of `f`. */
export function valueAndGrad<I extends Tensor, O extends Tensor>(
  f: (x: I) => O,
): (x: I, dy?: O) => {value: O; grad: I} {
  checkFunction('valueAndGrad', f);
  return (x, dy) => {
    const {value, grads} = differentiateAll('valueAndGrad', (own) => f(own as I), [x], dy);
    return {value, grad: grads[0] as I};
  };
}

/**
 * The scalar value of `f` and its gradient for each trainable variable that it uses, by name. Variables that are
 * listed but not trainable get null.
 */
export function variableGrads(f: () => Scalar, varList?: Variable[]): {value: Scalar; grads: NamedTensorMap} {
  checkFunction('variableGrads', f);
  if (varList != null && !(Array.isArray(varList) && varList.every((item) => item instanceof Variable))) {
    fail('variableGrads: varList must be a list of variables.');
  }
  const trainable = (varList ?? Object.values(registeredVariables)).filter(({trainable}) => trainable);
  if (trainable.length === 0) fail('variableGrads: none of the variables is trainable.');
  return scoped(() => {
    const {value, grads} = differentiate('variableGrads', f, trainable);
    if (value.rank > 0)
      fail(`variableGrads: the function must return a scalar, but gave shape ${showShape(value.shape)}.`);
    if (!grads.some(Boolean))
      fail('variableGrads: the function uses none of the variables, or used them outside it.');
    const named = trainable.flatMap(({name}, index) => (grads[index] ? [[name, grads[index]]] : []));
    const frozen = (varList ?? []).filter(({trainable}) => !trainable).map(({name}) => [name, null]);
    return {value, grads: Object.fromEntries([...named, ...frozen]) as NamedTensorMap};
  });
}

export type GradSaveFunc = (tensors: Tensor[]) => void;

export type CustomGradientFunc<T extends Tensor> = (...inputs: (Tensor | GradSaveFunc)[]) => {
  value: T;
  gradFunc: (dy: T, saved: Tensor[]) => Tensor | Tensor[];
};

/** Runs the function of a `customGrad`, and tells the tapes. What it saves is added to `saved` as snapshots. */
function runCustom<T extends Tensor>(f: CustomGradientFunc<T>, inputs: Tensor[], saved: Tensor[]): T {
  let result: ReturnType<typeof f>;
  let value: T;
  state.kernelDepth++;
  try {
    result = f(...inputs, (tensors) => {
      dispose(saved.splice(0));
      for (const tensor of tensors) saved.push(snapshotOf(tensor));
    });
    if (!(result?.value instanceof Tensor) || typeof result.gradFunc !== 'function') {
      fail('customGrad: the function must return {value, gradFunc}, a tensor and a function.');
    }
    value = inputs.includes(result.value) ? result.value.clone() : result.value;
  } finally {
    state.kernelDepth--;
  }
  const gradFunc = (dy: Tensor | Tensor[], kept: Tensor[]): NamedGradientMap => {
    const dxs = [result.gradFunc(dy as T, kept)].flat();
    if (dxs.length !== inputs.length || !dxs.every((dx) => dx instanceof Tensor)) {
      fail(`customGrad: gradFunc must return ${inputs.length} tensors, one for each input.`);
    }
    return Object.fromEntries(dxs.map((dx, index) => [index, (): Tensor => dx]));
  };
  const kernelName = 'customGrad';
  recordCustomCall({kernelName, inputs, attrs: {}, outputs: [value]}, {kernelName, gradFunc}, saved);
  return value;
}

/** Gives a function a gradient of its own. `f` gets its inputs and then `save`, for tensors that the gradient needs. */
export function customGrad<T extends Tensor>(f: CustomGradientFunc<T>): (...args: Tensor[]) => T {
  checkFunction('customGrad', f);
  return (...inputs) => {
    if (!inputs.every(isAnyTensor)) fail('customGrad: every argument must be a tensor.');
    const saved: Tensor[] = [];
    try {
      return scoped(() => runCustom(f, inputs.map(copyIfForeign), saved));
    } finally {
      dispose(saved);
    }
  };
}
