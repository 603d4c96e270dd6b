// The steps in which TensorFlow.js lets the author of a backend compute an einsum.
import {fail} from '../../core/errors.js';
import {showShape} from '../../core/shapes.js';
import type {Tensor} from '../../core/tensor.js';

/** An equation's labels, those of the output first; which of them are summed; and the labels of each input. */
export function decodeEinsumEquation(
  equation: string,
  numTensors: number,
): {allDims: string[]; summedDims: number[]; idDims: number[][]} {
  const sides = equation.replace(/\s/g, '').split('->');
  if (sides.length !== 2 || equation.includes('...'))
    fail(`'${equation}' needs exactly one arrow, and no ellipsis.`);
  const [terms, output] = [sides[0].split(',').map((term) => [...term]), [...new Set(sides[1])]];
  if (terms.length !== numTensors)
    fail(`'${equation}' has ${terms.length} inputs, but got ${numTensors} tensors.`);
  if (terms.some((term) => new Set(term).size < term.length))
    fail(`an input of '${equation}' repeats a label.`);
  if (output.some((label) => !sides[0].includes(label)))
    fail(`the output of '${equation}' has a label that no input has.`);
  const allDims = [...new Set([...output, ...terms.flat()])];
  return {
    allDims,
    summedDims: [...allDims.keys()].slice(output.length),
    idDims: terms.map((term) => term.map((label) => allDims.indexOf(label))),
  };
}

/** How to put the axes of an input in the order of all labels, and where it lacks one. */
export function getEinsumPermutation(
  nDims: number,
  idDims: number[],
): {permutationIndices: number[]; expandDims: number[]} {
  const axes = Array.from({length: nDims}, (_, dim) => idDims.indexOf(dim));
  return {
    permutationIndices: axes.filter((axis) => axis >= 0),
    expandDims: [...axes.keys()].filter((dim) => axes[dim] < 0),
  };
}

/** Refuses inputs that give one label two lengths. */
export function checkEinsumDimSizes(nDims: number, idDims: number[][], tensors: Tensor[]): void {
  const lengths = new Array<number>(nDims);
  tensors.forEach(({shape}, index) =>
    idDims[index].forEach((dim, axis) => {
      lengths[dim] ??= shape[axis];
      if (lengths[dim] !== shape[axis])
        fail(`axis ${axis} of ${showShape(shape)} must have length ${lengths[dim]}.`);
    }),
  );
}

/** The labels to sum in turn, or -1 for none, and the inputs that join the product before each sum. */
export function getEinsumComputePath(
  summedDims: number[],
  idDims: number[][],
): {path: number[]; steps: number[][]} {
  const path = summedDims.length > 0 ? summedDims : [-1];
  const stepOf = (dims: number[]): number =>
    path.findIndex((dim) => dim === -1 || dims.length === 0 || dims.includes(dim));
  const steps = Array.from({length: path.length + 1}, (_, step) =>
    [...idDims.keys()].filter((index) => stepOf(idDims[index]) === step),
  );
  return {path, steps};
}

/** Says whether a permutation moves nothing. */
export function isIdentityPermutation(perm: number[]): boolean {
  return perm.every((axis, at) => axis === at);
}
