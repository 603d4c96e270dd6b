// Writes small graph models by hand, for either library.

export interface Constant {
  shape: number[];
  dtype: 'float32' | 'int32' | 'bool' | 'string' | 'complex64';
  values: (number | string)[];
}

function constant(dtype: Constant['dtype']) {
  return (nested: unknown, shape?: number[]): Constant => {
    const lengths = [];
    for (let level = nested; Array.isArray(level); level = level[0]) lengths.push(level.length);
    return {dtype, shape: shape ?? lengths, values: [nested].flat(9) as number[]};
  };
}

export const floats = constant('float32');
export const ints = constant('int32');
export const bools = constant('bool');
export const strings = constant('string');
/** Takes real and imaginary parts in turn. */
export const complexes = constant('complex64');

/** Values between -1 and 1 that follow no short pattern. */
export function wave(...shape: number[]): Constant {
  const length = shape.reduce((size, each) => size * each, 1);
  return floats(
    Array.from({length}, (_, index) => Math.sin(1 + index * 2.4 + shape.length)),
    shape,
  );
}

const TYPES = {
  float32: 'DT_FLOAT',
  int32: 'DT_INT32',
  bool: 'DT_BOOL',
  string: 'DT_STRING',
  complex64: 'DT_COMPLEX64',
};

export const shapeAttr = (shape: number[]) => ({shape: {dim: shape.map((size) => ({size: `${size}`}))}});
export const functionAttr = (name: string) => ({func: {name}});

/** An attribute from a plain value. Text that starts with DT_ is a type, and an object is taken as it is. */
function attribute(value: any) {
  if (Array.isArray(value)) {
    const kind = typeof value[0] === 'string' ? 's' : value.every(Number.isInteger) ? 'i' : 'f';
    return {list: {[kind]: kind === 'f' ? value : value.map((item) => attribute(item)[kind])}};
  }
  if (typeof value === 'string')
    return value.startsWith('DT_') ? {type: value} : {s: Buffer.from(value).toString('base64')};
  if (typeof value === 'number') return Number.isInteger(value) ? {i: `${value}`} : {f: value};
  return typeof value === 'boolean' ? {b: value} : value;
}

export function node(name: string, op: string, input: string[] = [], attrs: object = {}) {
  return {
    name,
    op,
    input,
    attr: Object.fromEntries(Object.entries(attrs).map(([key, value]) => [key, attribute(value)])),
  };
}

export function placeholder(name: string, dtype: Constant['dtype'] = 'float32', shape?: number[]) {
  return node(name, 'Placeholder', [], {dtype: TYPES[dtype], ...(shape && {shape: shapeAttr(shape)})});
}

/** A function of a graph's library. `results` names the output that each of its results is. */
export function functionDef(name: string, parameters: string[], nodeDef: object[], results: string[]) {
  return {
    signature: {
      name,
      inputArg: parameters.map((parameter) => ({name: parameter, type: 'DT_FLOAT'})),
      outputArg: results.map((_, index) => ({name: `result${index}`, type: 'DT_FLOAT'})),
    },
    nodeDef,
    ret: Object.fromEntries(results.map((result, index) => [`result${index}`, result])),
  };
}

function bytesOf({dtype, values}: Constant): Uint8Array[] {
  if (dtype === 'string')
    return values
      .map((text) => Buffer.from(`${text}`))
      .flatMap((text) => [new Uint8Array(Uint32Array.of(text.length).buffer), text]);
  const array = dtype === 'bool' ? Uint8Array : dtype === 'int32' ? Int32Array : Float32Array;
  return [new Uint8Array(array.from(values as number[]).buffer)];
}

/** A model's artifacts. Each weight gets a Const node, unless one of the nodes or functions has its name. */
export function artifacts(
  nodes: any[],
  weights: Record<string, Constant> = {},
  {functions = [], ...rest}: any = {},
) {
  const named = new Set(
    [...nodes, ...functions.flatMap(({nodeDef}) => nodeDef), ...(rest.modelInitializer?.node ?? [])].map(
      ({name}) => name,
    ),
  );
  const entries = Object.entries(weights);
  const constants = entries.filter(([name]) => !named.has(name)).map(([name]) => node(name, 'Const'));
  return {
    modelTopology: {node: [...constants, ...nodes], library: {function: functions}, versions: {producer: 1}},
    weightSpecs: entries.map(([name, {shape, dtype}]) => ({name, shape, dtype})),
    weightData: new Uint8Array(Buffer.concat(entries.flatMap(([, weight]) => bytesOf(weight)))).buffer,
    ...rest,
  };
}

export function toTensor(tf: any, {shape, dtype, values}: Constant) {
  if (dtype !== 'complex64') return tf.tensor(values, shape, dtype);
  const part = (offset: number) =>
    tf.tensor(
      values.filter((_, index) => index % 2 === offset),
      shape,
    );
  return tf.tidy(() => tf.complex(part(0), part(1)));
}

/** Reads tensors of either library, and disposes them. */
export function take(outputs: any): Constant[] {
  return [outputs].flat().map((output) => {
    const result = {shape: output.shape, dtype: output.dtype, values: Array.from<number>(output.dataSync())};
    output.dispose();
    return result;
  });
}
