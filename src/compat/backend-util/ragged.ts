// In these shapes -1 is a length that is not known, and null a shape that is not.
import {fail} from '../../core/errors.js';
import {showShape} from '../../core/shapes.js';

/** The ways to say how values fall into rows. */
export enum RowPartitionType {
  FIRST_DIM_SIZE,
  VALUE_ROWIDS,
  ROW_LENGTHS,
  ROW_SPLITS,
  ROW_LIMITS,
  ROW_STARTS,
}

/** The partition types of those names, up to the first that is unknown. */
export function getRowPartitionTypesHelper(rowPartitionTypeStrings: string[]): RowPartitionType[] {
  const types = rowPartitionTypeStrings.map(
    (name) => RowPartitionType[name as keyof typeof RowPartitionType],
  );
  const unknown = types.findIndex((type) => typeof type !== 'number');
  return unknown < 0 ? types : types.slice(0, unknown);
}

/** The number of ragged axes. */
export function getRaggedRank(rowPartitionTypes: RowPartitionType[]): number {
  return rowPartitionTypes.length - Number(rowPartitionTypes[0] === RowPartitionType.FIRST_DIM_SIZE);
}

/** The shape of the dense form of a ragged tensor, as far as it is known. It must agree with that of the values. */
export function combineRaggedTensorToTensorShapes(
  raggedRank: number,
  shape: number[] | null,
  valueShape: number[] | null,
): number[] {
  if (!valueShape) return [...(shape ?? [])];
  const combined = shape ? [...shape] : new Array<number>(raggedRank + valueShape.length).fill(-1);
  const differs = (length: number, axis: number): boolean =>
    axis > 0 && length >= 0 && ![-1, length].includes(combined[raggedRank + axis]);
  if (combined.length !== raggedRank + valueShape.length || valueShape.some(differs)) {
    fail(
      `The shape ${showShape(combined)} does not suit values of shape ${showShape(valueShape)} under ${raggedRank} ragged axes.`,
    );
  }
  return combined.map((length, axis) =>
    length < 0 && axis > raggedRank ? valueShape[axis - raggedRank] : length,
  );
}

/** Throws unless the default value broadcasts to one of the values. */
export function validateDefaultValueShape(
  defaultValueShape: number[] | null,
  valueShape: number[] | null,
): void {
  if (!defaultValueShape || !valueShape) return;
  const differs = (length: number, axis: number): boolean =>
    length >= 0 && length !== 1 && ![-1, length].includes(valueShape[axis + 1]);
  if (defaultValueShape.length >= valueShape.length || defaultValueShape.some(differs)) {
    fail(
      `A default of shape ${showShape(defaultValueShape)} does not suit values of shape ${showShape(valueShape)}.`,
    );
  }
}
