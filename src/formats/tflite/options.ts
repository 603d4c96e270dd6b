// An operator's options, as plain values. Those that TensorFlow's ops have too go by the same names, so that the
// formats can share executors.
import {fail} from '../../core/errors.js';
import type {ElementType} from '../../io/weights/elements.js';
import type {Table} from './table.js';

type Field<T> = (table: Table, field: number) => T;

const int: Field<number> = (table, field) => table.int(field);
const rate: Field<number> = (table, field) => table.int(field, 1);
const long: Field<number> = (table, field) => table.long(field);
const float: Field<number> = (table, field) => table.float(field);
const flag: Field<boolean> = (table, field) => table.byte(field) !== 0;
const text: Field<string> = (table, field) => table.text(field);
const ints: Field<number[]> = (table, field) => table.ints(field);
const floats: Field<number[]> = (table, field) => Array.from(table.vector(field, Float32Array));

function choice<const T>(what: string, ...values: T[]): Field<T> {
  return (table, field) =>
    values[table.byte(field)] ?? fail(`the file has an unknown ${what}, number ${table.byte(field)}.`);
}

function each<Name extends string, T>(field: Field<T>, ...names: Name[]): Record<Name, Field<T>> {
  return Object.fromEntries(names.map((name) => [name, field])) as Record<Name, Field<T>>;
}

const FIELDS = {
  ...each(int, 'stride_d', 'stride_h', 'stride_w', 'filter_height', 'filter_width', 'block_size'),
  ...each(int, 'axis', 'batch_dims', 'batch_dim', 'seq_dim', 'num', 'num_split', 'num_bits', 'rank'),
  ...each(int, 'begin_mask', 'end_mask', 'ellipsis_mask', 'new_axis_mask', 'shrink_axis_mask'),
  ...each(int, 'depth_radius', 'table_id', 'then', 'else', 'cond', 'body'),
  ...each(rate, 'dilation_d', 'dilation_h', 'dilation_w'),
  ...each(long, 'seed', 'seed2'),
  ...each(float, 'alpha', 'beta', 'bias', 'cell_clip', 'proj_clip', 'min', 'max'),
  ...each(flag, 'adj_x', 'adj_y', 'align_corners', 'half_pixel_centers', 'approximate', 'narrow_range'),
  ...each(flag, 'exclusive', 'reverse', 'keep_dims', 'keep_num_dims', 'offset', 'shuffled_weights'),
  ...each(flag, 'time_major', 'merge_outputs', 'basic_kernel', 'diagonal_recurrent_tensors'),
  ...each(text, 'container', 'shared_name'),
  ...each(ints, 'new_shape', 'squeeze_dims'),
  boundaries: floats,
  batch_major: (table: Table, field: number): boolean => table.byte(field, 1) === 0,
  activation: choice('activation', '', 'relu', 'relu_n1_to_1', 'relu6', 'tanh', 'sign_bit'),
  mode: choice('mode of padding', 'REFLECT', 'SYMMETRIC'),
  padding: choice('padding', 'same', 'valid'),
};

/** The options that give a subgraph by its number. A node has the graph under the same name. */
export const SUBGRAPH_OPTIONS = ['then', 'else', 'cond', 'body'] as const;

/** A node's attributes: its options, and what the reader adds of its tensors. */
export type Attributes = {[Name in keyof typeof FIELDS]: ReturnType<(typeof FIELDS)[Name]>} & {
  custom_options: Uint8Array;
  /** Those of the first output. */
  type: ElementType;
  shape: number[];
  /** One for the whole tensor, or one for each step along `axis`. */
  scale: number[];
  zero_point: number[];
  /** How ties are rounded, if not to even. */
  ties?: 'away' | 'up';
  handle: number;
};

/**
 * The fields of each table of options, by its number in the union `BuiltinOptions`. Tables that are not here have
 * none. A dash is a field that changes no result: it repeats what the tensors say, is a hint, or says how TensorFlow
 * Lite rounds what is here computed in floats.
 */
const LAYOUTS: Record<number, string> = {
  1: 'padding stride_w stride_h activation dilation_w dilation_h -',
  2: 'padding stride_w stride_h - activation dilation_w dilation_h',
  5: 'padding stride_w stride_h filter_width filter_height activation',
  6: 'rank activation -',
  7: 'activation -',
  8: 'activation shuffled_weights keep_num_dims - -',
  9: 'beta',
  10: 'axis activation',
  11: 'activation -',
  12: 'activation',
  13: 'depth_radius bias alpha beta',
  14: 'activation cell_clip proj_clip basic_kernel -',
  15: '- - align_corners half_pixel_centers',
  17: 'new_shape',
  19: 'block_size',
  21: 'activation',
  23: 'axis batch_dims',
  27: 'keep_dims',
  28: 'activation -',
  29: 'activation',
  30: 'squeeze_dims',
  31: 'time_major activation -',
  32: 'begin_mask end_mask ellipsis_mask new_axis_mask shrink_axis_mask offset',
  35: 'num_split',
  37: '- -',
  40: '-',
  49: 'padding stride_w stride_h activation -',
  50: '-',
  55: '-',
  57: '-',
  58: 'min max num_bits narrow_range',
  59: '- axis',
  61: 'axis',
  64: 'num axis',
  69: 'activation cell_clip proj_clip merge_outputs batch_major -',
  70: 'time_major activation merge_outputs -',
  71: 'activation cell_clip proj_clip time_major - diagonal_recurrent_tensors',
  74: 'align_corners half_pixel_centers',
  75: 'alpha',
  77: 'mode',
  79: 'num_split',
  80: '-',
  87: 'seq_dim batch_dim',
  92: 'then else',
  93: 'cond body',
  94: 'block_size',
  101: 'adj_x adj_y -',
  102: 'exclusive reverse',
  103: 'body',
  106: 'padding stride_d stride_w stride_h activation dilation_d dilation_w dilation_h',
  107: 'table_id - -',
  111: 'container shared_name',
  114: 'seed seed2',
  115: 'boundaries',
  116: 'approximate',
};

/** The same for the union `BuiltinOptions2`. */
const LATER_LAYOUTS: Record<number, string> = {
  21: '- body - - -',
};

/** Later versions of the format add few fields to a table. */
const MAX_FIELDS = 32;

function fieldsOf(table: Table | undefined, layout = ''): [string, unknown][] {
  if (!table) return [];
  const names = layout.split(' ').filter(Boolean);
  const fields = names.flatMap((name, field): [string, unknown][] =>
    name === '-' ? [] : [[name, FIELDS[name as keyof typeof FIELDS](table, field)]],
  );
  // No executor reads such an attribute, so the node is refused.
  for (let field = names.length; field < Math.min(table.fieldCount, MAX_FIELDS); field++)
    if (table.has(field)) fields.push([`unknown_option_${field}`, true]);
  return fields;
}

export function optionsOf(operator: Table): Partial<Attributes> {
  const custom = operator.appended(9) ?? operator.vector(5, Uint8Array);
  return Object.fromEntries([
    ...fieldsOf(operator.table(4), LAYOUTS[operator.byte(3)]),
    ...fieldsOf(operator.table(12), LATER_LAYOUTS[operator.byte(11)]),
    ...(custom.length > 0 ? [['custom_options', custom.slice()]] : []),
  ]);
}
