// A function node, as Keras 3 reads it.
import type {DataType} from '../../../core/dtypes.js';
import type {ConfigDict, ConfigDictValue} from '../../../core/serializable.js';
import type {SymbolicTensor} from '../../engine/layer.js';
import {toSnakeCase} from '../../engine/names.js';
import {type Operation, operatorNamed} from '../../kinds/operations/operation.js';
import type {Entry} from '../origins.js';
import {inexpressible, nameOf} from './layers.js';

/** The modules of Keras's operations, other than `numpy`. */
const MODULES: Record<string, RegExp> = {
  core: /^(Cast|ConvertToTensor|Slice|SliceUpdate|StopGradient|Unstack)$/,
  linalg: /^Norm$/,
  math: /^(Erf|Erfc|Erfinv|Logsumexp|Rsqrt|TopK)$/,
  image: /^(Resize|ExtractPatches|AffineTransform|RGB.*|HSVToRGB|.*Images)$/,
  nn: /^(.*[eE]lu6?|Glu|Silu|.*Sigmoid|Hard.*|.*[sS]oftmax|Soft.*|Sparse.*|Squareplus|TanhShrink|Threshold|.*Pool|.*Conv|.*Hot|.*Crossentropy|Moments|.*Norm|Normalize|DotProductAttention|.*To(Space|Depth))$/,
};

const CLASSES: Record<string, string> = {
  abs: 'Absolute',
  neg: 'Negative',
  swish: 'Silu',
  hardSwish: 'HardSilu',
  hardSigmoid6: 'HardSigmoid',
  exponential: 'Exp',
  identity: 'Copy',
};

/** Settings that Keras's classes of these names do not have. */
const LACKING: Record<string, string[]> = {
  Matmul: ['transposeA', 'transposeB', 'adjointA', 'adjointB'],
  OneHot: ['onValue', 'offValue'],
  Copy: ['dtype'],
};

/** TensorFlow's functions that one of Keras's can stand for, with their arguments in its order. */
function fromTensorFlow(
  name: string,
  args: unknown[],
  {shape}: SymbolicTensor,
  dtype?: DataType,
): [string, unknown[]] {
  const [x, first, second, third] = args;
  const axis = first ?? 0;
  if (name === 'tf.mean' && dtype === 'float32') return ['mean', args];
  if (/^tf\.arg(max|min)$/.test(name)) return [name.slice(3), [x, axis]];
  if (name === 'tf.cumsum' && !second && !third) return ['cumsum', [x, axis]];
  if (name === 'tf.gather' && !third) return ['take', [x, first, second ?? 0]];
  if (name === 'tf.biasAdd' && !/^NC/.test(`${second}`)) return ['add', [x, first]];
  if (name === 'tf.stopGradient') return ['stopGradient', args];
  if (name === 'tf.image.resize' && !/area|gaussian|mitchell|lanczos1/.test(`${second}`))
    return ['resize', args];
  if (/^tf\.(depthToSpace|spaceToDepth)$/.test(name) && !/^NC/.test(`${second}`))
    return [name.slice(3), [x, first]];
  if (name === 'splitBySize') {
    const sizes = Array.isArray(first) ? (first as number[]) : undefined;
    const rest =
      (shape.at((second as number) ?? 0) as number) - (sizes ?? []).reduce((a, b) => a + Math.max(b, 0), 0);
    let end = 0;
    return [
      'split',
      [x, sizes?.slice(0, -1).map((size) => (end += size < 0 ? rest : size)) ?? first, second],
    ];
  }
  return name.startsWith('tf.') || /^(squaredDifference|l2Normalize|linear)$/.test(name)
    ? inexpressible(`version 3 has no function like '${name}'.`)
    : [name, args];
}

function hasInput(value: unknown): boolean {
  return (
    typeof value === 'object' && value != null && ('input' in value || Object.values(value).some(hasInput))
  );
}

/** An index of `x[…]`. */
function keyOf(key: unknown): unknown {
  if (Array.isArray(key)) return key.map(keyOf);
  if (key === 'ellipsis') return {class_name: '__ellipsis__', config: {}};
  const isSlice = typeof key === 'object' && key && !('input' in key) && !('values' in key);
  return isSlice
    ? {class_name: '__slice__', config: {start: null, stop: null, step: null, ...key}}
    : (key ?? null);
}

/** Keras 3 takes a list of numbers for a list of operands, so a constant goes as an array. */
function operandOf(value: unknown, option: string, dtype?: DataType): unknown {
  const isConstant =
    Array.isArray(value) &&
    !/^(q|startIndices)$/.test(option) &&
    value.flat(Infinity).every((one) => typeof one === 'number');
  return isConstant
    ? {values: value, dtype: option === 'indices' || dtype === 'int32' ? 'int32' : 'float32'}
    : (value ?? null);
}

/** The entry, and the arguments of its call, in which `{input}` still stands for a tensor. */
export function operationOf(layer: Operation, [input]: SymbolicTensor[]): [Entry, unknown[]] {
  const [[{dtype}]] = layer.findings;
  const [name, args] = fromTensorFlow(operatorNamed(layer.kind)[0], layer.ordered(), input, dtype);
  const isPlainRelu = args.slice(1).every((setting) => !setting);
  let class_name =
    CLASSES[name] ??
    name.replace(/^a(?=(sin|cos|tan)h?$)/, 'arc').replace(/^./, (letter) => letter.toUpperCase());
  if (name === 'relu' && !isPlainRelu) class_name = 'ReLU';
  if (name === 'identity' && args[1]) class_name = 'Cast';
  // One length that is read from another tensor is the one that is left over.
  if (name === 'reshape' && Array.isArray(args[1])) {
    const lengths = args[1].map((length: unknown) => (length == null || hasInput(length) ? -1 : length));
    if (lengths.filter((length) => length === -1).length < 2) args[1] = lengths;
  }
  if (name === 'pad' && !/^constant$/i.test(`${args[3] ?? 'constant'}`)) args[2] = null;
  const config: ConfigDict = {name: nameOf(layer)};
  const operands: unknown[] = [];
  operatorNamed(name)[1]
    .parameters.split(' ')
    .forEach((parameter, at) => {
      const [option] = parameter.replace(/^\W/, '').split('|');
      const value = args[at];
      if (parameter.startsWith('*'))
        return void operands.push(
          name === 'getItem' && at === 1 ? keyOf(value) : operandOf(value, option, dtype),
        );
      if (
        value == null ||
        (class_name === 'Relu' && isPlainRelu) ||
        (value === false && LACKING[class_name]?.includes(option))
      )
        return;
      if (hasInput(value)) inexpressible(`its '${toSnakeCase(option)}' is computed.`);
      if (LACKING[class_name]?.includes(option))
        inexpressible(`its ${class_name} has no '${toSnakeCase(option)}'.`);
      const isWord = typeof value === 'string' && option !== 'subscripts';
      config[toSnakeCase(option)] = (
        isWord
          ? toSnakeCase(value.replace(/^[A-Z]+$/, (word) => word.toLowerCase()))
          : (value as {values?: unknown}).values && !Array.isArray(value)
            ? (value as ConfigDict).values
            : value
      ) as ConfigDictValue;
    });
  while (operands.at(-1) === null && !/^getItem$|Norm$/.test(name)) operands.pop();
  // The defaults of these differ from those of Keras's classes.
  if (name === 'gelu') config.approximate ??= false;
  if (/^(arg)?sort$/.test(name)) config.axis ??= null;
  const [folder = 'numpy'] = Object.keys(MODULES).filter((key) => MODULES[key].test(class_name));
  const module = /^(ReLU|Mish)$/.test(class_name)
    ? 'keras.src.activations.activations'
    : `keras.src.ops.${folder}`;
  return [
    {module, class_name, config, registered_name: class_name},
    name === 'einsum' ? operands.flat() : operands,
  ];
}
