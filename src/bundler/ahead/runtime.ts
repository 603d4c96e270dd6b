// All the code that runs a model which was compiled ahead of time. Its text is copied out, so it imports nothing.

/** An input or an output, and where it lies in memory. */
export type Port = [name: string, dtype: string, shape: number[], address: number];

/** Calls of one of the module's functions, for `perChunk` of its tasks at a time. */
export type Step = [functionIndex: number, argumentsStep: number, tasks: number, perChunk: number];

/**
 * Fills memory from the weights' file, where each element takes `width` bytes. With a scale, a stored number
 * stands for the float `number * scale + min`. Without, two bytes are a finite float16, and others the value's bits.
 */
export type Load = [
  address: number,
  offset: number,
  count: number,
  width: number,
  scale?: number,
  min?: number,
];

export interface Layout {
  pages: number;
  workspace: number;
  /** The arguments of all steps, and tables. */
  data: [address: number, words: number[]][];
  weightBytes: number;
  loads: Load[];
  /** The steps that pack the weights, and those of a run, each as four columns. */
  setup: number[][];
  steps: number[][];
  inputs: Port[];
  outputs: Port[];
}

type Source = URL | string | BufferSource;
type Values = Float32Array | Int32Array | Uint8Array;

export interface Sources {
  wasm: Source | WebAssembly.Module;
  weights: Source;
}

export interface AheadModel {
  run(inputs: Record<string, ArrayLike<number>>): Record<string, {shape: number[]; data: Values}>;
}

export async function instantiate(layout: Layout, sources: Sources): Promise<AheadModel> {
  const fail = (message: string): never => {
    throw new Error(message);
  };
  const read = async (source: Source): Promise<Uint8Array<ArrayBuffer>> => {
    if (typeof source !== 'string' && !(source instanceof URL)) {
      return ArrayBuffer.isView(source)
        ? new Uint8Array(source.buffer, source.byteOffset, source.byteLength)
        : new Uint8Array(source);
    }
    if (`${source}`.startsWith('file:'))
      return read(process.getBuiltinModule('fs').readFileSync(new URL(source)));
    const response = await fetch(source);
    return response.ok
      ? read(await response.arrayBuffer())
      : fail(`load: ${source} answered ${response.status}.`);
  };
  const {wasm} = sources;
  const [module, weights] = await Promise.all([
    wasm instanceof WebAssembly.Module
      ? wasm
      : read(wasm as Source).then((bytes) => WebAssembly.compile(bytes)),
    read(sources.weights),
  ]);
  if (weights.length !== layout.weightBytes)
    fail(`load: the weights must be ${layout.weightBytes} bytes, but are ${weights.length}.`);
  const memory = new WebAssembly.Memory({initial: layout.pages});
  const {exports} = await WebAssembly.instantiate(module, {env: {memory}});
  const [ints, floats] = [new Int32Array(memory.buffer), new Float32Array(memory.buffer)];
  const stored = new DataView(weights.buffer, weights.byteOffset);

  const perform = ([functions, argumentsSteps, tasks, perChunk]: number[][]): void => {
    let args = 0;
    functions.forEach((index, step) => {
      args += argumentsSteps[step];
      for (let start = 0; start < tasks[step]; start += perChunk[step]) {
        (exports[index] as (...numbers: number[]) => void)(
          args,
          start,
          Math.min(start + perChunk[step], tasks[step]),
          layout.workspace,
        );
      }
      if (!ints[0]) return;
      ints[0] = 0;
      fail('run: an index is out of range.');
    });
  };
  for (const [address, words] of layout.data) ints.set(words, address / 4);
  for (const [address, offset, count, width, scale, min = 0] of layout.loads) {
    for (let index = 0, to = address / 4, from = offset; index < count; index++, to++, from += width) {
      const code =
        width === 4
          ? stored.getInt32(from, true)
          : width === 2
            ? stored.getUint16(from, true)
            : weights[from];
      if (scale) floats[to] = code * scale + min;
      else if (width !== 2) ints[to] = code;
      else {
        // A half's bits, moved into place, are a float that is too small by this factor.
        ints[to] = ((code & 0x8000) << 16) | ((code & 0x7fff) << 13);
        floats[to] *= 2 ** 112;
      }
    }
  }
  perform(layout.setup);

  const viewOf = ([, dtype, shape, address]: Port): Values =>
    (dtype === 'float32' ? floats : ints).subarray(
      address / 4,
      address / 4 + shape.reduce((a, b) => a * b, 1),
    );
  return {
    run(inputs): ReturnType<AheadModel['run']> {
      for (const port of layout.inputs) {
        const [[name, dtype, shape], view] = [port, viewOf(port)];
        const values = inputs?.[name];
        if (values?.length !== view.length)
          fail(
            `run: the input '${name}' needs ${view.length} values for [${shape}], but got ${values?.length ?? 'none'}.`,
          );
        view.set(dtype === 'bool' ? Array.from(values, (value) => +!!value) : values);
      }
      perform(layout.steps);
      return Object.fromEntries(
        layout.outputs.map((port) => [
          port[0],
          {
            shape: [...port[2]],
            data: port[1] === 'bool' ? new Uint8Array(viewOf(port)) : viewOf(port).slice(),
          },
        ]),
      );
    },
  };
}
