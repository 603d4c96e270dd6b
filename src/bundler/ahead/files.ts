// The JavaScript and the types that go beside a compiled model.
import {transform} from 'esbuild';
import {instantiate, type Layout, type Port} from './runtime.js';

export const FILES = {wasm: 'model.wasm', relaxed: 'model.relaxed.wasm', weights: 'weights.bin'};

/** The build rewrites this expression wherever it stands in the source, so here it is in parts. */
const OWN_URL = ['import', 'meta', 'url'].join('.');

const ARRAYS: Record<string, string> = {float32: 'Float32Array', int32: 'Int32Array', bool: 'Uint8Array'};

/** `probe` is a module that is valid only where relaxed SIMD is. Names from the model enter as JSON alone. */
export async function writeGlue(layout: Layout, probe: Uint8Array): Promise<string> {
  const urlOf = (file: string): string => `new URL('./${file}', ${OWN_URL})`;
  const source = `
    export const load = ({
      wasm = WebAssembly.validate(new Uint8Array([${probe}])) ? ${urlOf(FILES.relaxed)} : ${urlOf(FILES.wasm)},
      weights = ${urlOf(FILES.weights)},
    } = {}) => (${instantiate})(${JSON.stringify(layout)}, {wasm, weights});`;
  return (await transform(source, {minify: true, format: 'esm'})).code;
}

export function writeTypes({inputs, outputs}: Layout): string {
  const fields = (ports: Port[], typeOf: (array: string, shape: string) => string): string =>
    ports
      .map(
        ([name, dtype, shape]) =>
          `  ${JSON.stringify(name)}: ${typeOf(ARRAYS[dtype], `[${shape.join(', ')}]`)}`,
      )
      .join('\n');
  return `export interface Inputs {
${fields(inputs, (array, shape) => `${array} | ArrayLike<number>; // ${shape}`)}
}

export interface Outputs {
${fields(outputs, (array, shape) => `{shape: ${shape}; data: ${array}};`)}
}

export interface Model {
  /** Takes flat values in row-major order. What it returns is the caller's to keep. */
  run(inputs: Inputs): Outputs;
}

/** By default, the files beside this one. A host that forbids compiling at run time passes the module that it imported. */
export interface Sources {
  wasm?: WebAssembly.Module | BufferSource | URL | string;
  weights?: BufferSource | URL | string;
}

export function load(sources?: Sources): Promise<Model>;
`;
}
