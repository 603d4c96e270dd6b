import {fail} from '../../core/errors.js';
import {showShape} from '../../core/shapes.js';

/** An equation with a label for every axis. Those under an ellipsis are named '.1', '.2' and so on from the last. */
export interface Equation {
  inputs: string[][];
  output: string[];
  lengths: Record<string, number>;
}

const TERM = /^[^.>,-]*(\.\.\.)?[^.>,-]*$/;

function labelsOf(term: string, unnamed: number): string[] {
  const [before, after] = term.split('...');
  if (after === undefined) return [...before];
  return [...before, ...Array.from({length: unnamed}, (_, axis) => `.${unnamed - axis}`), ...after];
}

/** Reads an equation such as 'bij,jk->bik'. With no arrow, the output has the labels that occur once, in order. */
export function parseEquation(equation: string, shapes: number[][]): Equation {
  const [left, right, ...more] = String(equation).replace(/\s/g, '').split('->');
  const terms = left.split(',');
  if (more.length > 0 || ![...terms, right ?? ''].every((term) => TERM.test(term))) {
    fail(`'${equation}' is not an equation like 'ij,jk->ik'.`);
  }
  if (terms.length !== shapes.length)
    fail(`'${equation}' has ${terms.length} inputs, but got ${shapes.length} tensors.`);
  const lengths: Record<string, number> = {};
  const inputs = terms.map((term, index) => {
    const shape = shapes[index];
    const labels = labelsOf(term, Math.max(0, shape.length - [...term.replace('...', '')].length));
    if (labels.length !== shape.length)
      fail(`the term '${term}' does not fit the shape ${showShape(shape)}.`);
    labels.forEach((label, axis) => {
      const [known, length] = [lengths[label] ?? shape[axis], shape[axis]];
      if (known !== length && !(label[0] === '.' && (known === 1 || length === 1))) {
        fail(`axis ${axis} of ${showShape(shape)} must have length ${known} in '${equation}'.`);
      }
      lengths[label] = known === 1 ? length : known;
    });
    return labels;
  });
  const all = inputs.flat();
  const single = all.filter((label) => label[0] !== '.' && all.indexOf(label) === all.lastIndexOf(label));
  const unnamed = Object.keys(lengths).filter((label) => label[0] === '.').length;
  const output = labelsOf(right ?? `...${single.sort().join('')}`, unnamed);
  const stranger = output.find((label) => !all.includes(label));
  if (stranger) fail(`the output of '${equation}' has the label '${stranger}', which no input has.`);
  if (unnamed > 0 && !output.includes('.1'))
    fail(`the output of '${equation}' needs an ellipsis for the unnamed axes.`);
  return {inputs, output, lengths};
}
