import {BoundedCache} from '../../core/bounded-cache.js';
import {type DataType, decodeText} from '../../core/dtypes.js';
import type {IAttrValue, ITensorShape} from './graph-def.js';

type Each<Name extends string, T> = Record<Name, T>;

/** A node's attributes, by TensorFlow's names. Any may be absent: executors give the defaults. */
export type Attributes = Each<
  | 'Truncate'
  | 'adj_x'
  | 'adj_y'
  | 'adjoint_a'
  | 'adjoint_b'
  | 'align_corners'
  | 'antialias'
  | 'binary_output'
  | 'clip_boxes'
  | 'dynamic_size'
  | 'exclusive'
  | 'half_pixel_centers'
  | 'include_batch_in_index'
  | 'incompatible_shape_error'
  | 'is_constant'
  | 'is_training'
  | 'keep_dims'
  | 'narrow_range'
  | 'pad_per_class'
  | 'pad_to_max_output_size'
  | 'preserve_short_sequences'
  | 'replace_control_characters'
  | 'replace_global'
  | 'resize_if_index_out_of_bounds'
  | 'reverse'
  | 'scientific'
  | 'shortest'
  | 'skip_empty'
  | 'sorted'
  | 'transpose_a'
  | 'transpose_b',
  boolean
> &
  Each<
    | 'OUTPUT_RAGGED_RANK'
    | 'alpha'
    | 'axis'
    | 'batch_dim'
    | 'batch_dims'
    | 'begin_mask'
    | 'beta'
    | 'bias'
    | 'block_size'
    | 'constant_value'
    | 'depth_radius'
    | 'dilation'
    | 'ellipsis_mask'
    | 'end_mask'
    | 'epsilon'
    | 'exponential_avg_factor'
    | 'extrapolation_value'
    | 'first_n'
    | 'groups'
    | 'iou_threshold'
    | 'k'
    | 'leakyrelu_alpha'
    | 'max'
    | 'maxsplit'
    | 'maxval'
    | 'means'
    | 'min'
    | 'minval'
    | 'new_axis_mask'
    | 'num'
    | 'num_bits'
    | 'num_buckets'
    | 'num_elements'
    | 'num_partitions'
    | 'num_split'
    | 'pad_width'
    | 'precision'
    | 'replacement_char'
    | 'seed'
    | 'seed2'
    | 'seq_dim'
    | 'shrink_axis_mask'
    | 'stddev'
    | 'stride'
    | 'summarize'
    | 'tolerance'
    | 'width',
    number
  > &
  Each<
    | 'align'
    | 'body'
    | 'cond'
    | 'container'
    | 'data_format'
    | 'else_branch'
    | 'encoding'
    | 'end'
    | 'equation'
    | 'errors'
    | 'f'
    | 'fill'
    | 'fill_mode'
    | 'frame_name'
    | 'input_encoding'
    | 'interpolation'
    | 'kernel_type'
    | 'left_pad'
    | 'message'
    | 'method'
    | 'mode'
    | 'output_encoding'
    | 'output_stream'
    | 'padding'
    | 'pattern'
    | 'placeholder'
    | 'rewrite'
    | 'right_pad'
    | 'separator'
    | 'shared_name'
    | 'template'
    | 'then_branch'
    | 'unit',
    string
  > &
  Each<
    | 'boundaries'
    | 'dilations'
    | 'element_shape'
    | 'element_shape_except0'
    | 'explicit_paddings'
    | 'ksize'
    | 'ksizes'
    | 'ngram_widths'
    | 'rates'
    | 'shape'
    | 'squeeze_dims'
    | 'strides',
    number[]
  > &
  Each<'branches' | 'fused_ops' | 'row_partition_types', string[]> &
  Each<'DstT' | 'T' | 'dtype' | 'element_dtype' | 'key_dtype' | 'out_type' | 'value_dtype', DataType>;

/** TensorFlow's dtypes that are not integers or handles, by name and by number. */
const DTYPES: Record<string, DataType | undefined> = {
  DT_FLOAT: 'float32',
  DT_DOUBLE: 'float32',
  DT_HALF: 'float32',
  DT_BFLOAT16: 'float32',
  DT_COMPLEX64: 'complex64',
  DT_COMPLEX128: 'complex64',
  DT_STRING: 'string',
  DT_BOOL: 'bool',
  1: 'float32',
  2: 'float32',
  19: 'float32',
  14: 'float32',
  8: 'complex64',
  18: 'complex64',
  7: 'string',
  10: 'bool',
};

/** The lengths of a shape, with -1 for those unknown, or nothing if its rank is unknown. */
export function shapeOf({dim = [], unknownRank}: ITensorShape): number[] | undefined {
  return unknownRank ? undefined : dim.map(({size = 0}) => Number(size));
}

/** Models repeat a few words, such as SAME and NHWC, and `atob` is slow. */
const words = new BoundedCache<string, string>(256);

function textOf(bytes: string | number[]): string {
  if (typeof bytes !== 'string') return decodeText(Uint8Array.from(bytes));
  return words.obtain(bytes, () => textOf(Array.from(atob(bytes), (byte) => byte.charCodeAt(0))));
}

function valueOf({s, i, f, b, type, shape, func, list}: IAttrValue): unknown {
  if (list) {
    if (list.i?.length) return list.i.map(Number);
    return Object.entries(list).flatMap(
      ([kind, items]) => items?.map((item) => valueOf({[kind]: item})) ?? [],
    );
  }
  if (s != null) return textOf(s);
  if ((i ?? f) != null) return Number(i ?? f);
  return type != null ? (DTYPES[type] ?? 'int32') : shape ? shapeOf(shape) : (func?.name ?? b);
}

/** A node's attributes as plain values. */
export function parseAttributes(raw: Record<string, IAttrValue>): Attributes {
  const attributes = Object.create(null) as Record<string, unknown>;
  for (const name in raw) attributes[name] = valueOf(raw[name]);
  return attributes as Attributes;
}
