import {type DataType, decodeText} from '../core/dtypes.js';
import type {IAttrValue, ITensorShape} from './graph-def.js';

type Each<Name extends string, T> = Record<Name, T>;

/** A node's attributes, by TensorFlow's names. Any may be absent: executors give the defaults. */
export type Attributes = Each<
  | 'adj_x'
  | 'adj_y'
  | 'align_corners'
  | 'binary_output'
  | 'clear_after_read'
  | 'dynamic_size'
  | 'exclusive'
  | 'half_pixel_centers'
  | 'include_batch_in_index'
  | 'is_constant'
  | 'keep_dims'
  | 'narrow_range'
  | 'pad_to_max_output_size'
  | 'preserve_short_sequences'
  | 'replace_global'
  | 'reverse'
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
    | 'batch_dims'
    | 'begin_mask'
    | 'beta'
    | 'bias'
    | 'block_size'
    | 'depth_radius'
    | 'dilation'
    | 'ellipsis_mask'
    | 'end_mask'
    | 'epsilon'
    | 'extrapolation_value'
    | 'leakyrelu_alpha'
    | 'max'
    | 'maxval'
    | 'means'
    | 'min'
    | 'minval'
    | 'new_axis_mask'
    | 'num_bits'
    | 'num_buckets'
    | 'num_elements'
    | 'num_split'
    | 'pad_width'
    | 'shrink_axis_mask'
    | 'stddev'
    | 'stride'
    | 'summarize',
    number
  > &
  Each<
    | 'body'
    | 'cond'
    | 'data_format'
    | 'else_branch'
    | 'equation'
    | 'f'
    | 'fill_mode'
    | 'frame_name'
    | 'interpolation'
    | 'left_pad'
    | 'message'
    | 'method'
    | 'mode'
    | 'padding'
    | 'pattern'
    | 'rewrite'
    | 'right_pad'
    | 'separator'
    | 'shared_name'
    | 'then_branch',
    string
  > &
  Each<
    | 'dilations'
    | 'element_shape'
    | 'explicit_paddings'
    | 'ksize'
    | 'ngram_widths'
    | 'rates'
    | 'shape'
    | 'squeeze_dims'
    | 'strides',
    number[]
  > &
  Each<'fused_ops' | 'row_partition_types', string[]> &
  Each<'DstT' | 'T' | 'dtype' | 'element_dtype' | 'key_dtype' | 'value_dtype', DataType>;

/** The dtype that stands for one of TensorFlow's, given by name or by number. Handles are `int32`. */
export function dtypeOf(type: string | number): DataType {
  const name = `${type}`.replace(/^DT_|_REF$/g, '');
  if (/^(B?FLOAT.*|DOUBLE|HALF|1|2|14|19)$/.test(name)) return 'float32';
  if (/^(COMPLEX.*|8|18)$/.test(name)) return 'complex64';
  return /^(STRING|7)$/.test(name) ? 'string' : /^(BOOL|10)$/.test(name) ? 'bool' : 'int32';
}

/** The lengths of a shape, with -1 for those unknown, or nothing if its rank is unknown. */
export function shapeOf({dim = [], unknownRank}: ITensorShape): number[] | undefined {
  return unknownRank ? undefined : dim.map(({size = 0}) => Number(size));
}

function textOf(bytes: string | number[]): string {
  if (typeof bytes !== 'string') return decodeText(Uint8Array.from(bytes));
  const text = atob(bytes);
  return /[\x80-\xff]/.test(text) ? textOf(Array.from(text, (byte) => byte.charCodeAt(0))) : text;
}

function valueOf({s, i, f, b, type, shape, func, list}: IAttrValue): unknown {
  if (list) {
    return Object.entries(list).flatMap(
      ([kind, items]) => items?.map((item) => valueOf({[kind]: item})) ?? [],
    );
  }
  if (s != null) return textOf(s);
  if ((i ?? f) != null) return Number(i ?? f);
  return type != null ? dtypeOf(type) : shape ? shapeOf(shape) : (func?.name ?? b);
}

/** A node's attributes as plain values. */
export function parseAttributes(raw: Record<string, IAttrValue>): Attributes {
  return Object.fromEntries(Object.entries(raw).map(([name, value]) => [name, valueOf(value)])) as Attributes;
}
