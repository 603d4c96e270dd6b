import type {DataType} from './dtypes.js';
import {stridesOf} from './shapes.js';

/** An axis longer than this shows only its ends. */
const LONGEST_AXIS = 20;
const END_LENGTH = 3;

/** The values of a tensor as `print` shows them: nested brackets, with columns aligned. */
export function formatValues(values: ArrayLike<number | string>, shape: number[], dtype: DataType): string {
  const rank = shape.length;
  const strides = stridesOf(shape);
  const columns = shape[rank - 1];
  const round = (index: number): number => parseFloat((values[index] as number).toFixed(7));
  const cell = (index: number): string => {
    if (dtype === 'complex64') return `${round(2 * index)} + ${round(2 * index + 1)}j`;
    if (dtype === 'string') return `'${values[index]}'`;
    return `${dtype === 'bool' ? values[index] !== 0 : round(index)}`;
  };
  if (rank === 0) return dtype === 'string' || dtype === 'float32' ? `${values[0]}` : cell(0);

  const widths: number[] = [];
  const size = strides[0] * shape[0];
  for (let index = 0; rank > 1 && index < size; index++) {
    widths[index % columns] = Math.max(widths[index % columns] ?? 0, cell(index).length);
  }
  const block = (axis: number, offset: number): string => {
    if (axis === rank) return cell(offset).padEnd(widths[offset % columns] ?? 0);
    const length = shape[axis];
    const cut = length > LONGEST_AXIS;
    const below = rank - 1 - axis;
    const indent = ' '.repeat(5 + axis);
    let text = '';
    for (let index = 0; index < length; index++) {
      if (index > 0) text += below ? `,${'\n'.repeat(below)}${indent}` : ', ';
      if (cut && index === END_LENGTH) {
        text += below ? `...${below > 1 ? '' : ','}\n${indent}` : '..., ';
        index = length - END_LENGTH;
      }
      text += block(axis + 1, offset + index * strides[axis]);
    }
    // TensorFlow.js sets an empty matrix off by a space.
    return `${size === 0 && below ? ' ' : ''}[${text}]`;
  };
  return block(0, 0);
}
