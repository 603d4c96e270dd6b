// Shaders that a program has written for TensorFlow.js's WebGL backend, with the functions that they expect.
import type {DataType} from '../../core/dtypes.js';
import {fail} from '../../core/errors.js';
import {showShape, sizeOf} from '../../core/shapes.js';
import type {Spec} from '../../core/types.js';
import {header} from './glsl.js';

export type UniformType = 'float' | 'vec2' | 'vec3' | 'vec4' | 'int' | 'ivec2' | 'ivec3' | 'ivec4';

/** GLSL whose `main` computes the element at `getOutputCoords()`, and gives it to `setOutput`. */
export interface GPGPUProgram {
  /** An input named `x` is read with `getX(…coordinates)` or `getXAtOutCoords()`. */
  variableNames: string[];
  outputShape: number[];
  userCode: string;
  customUniforms?: {name: string; arrayIndex?: number; type: UniformType}[];
  packedInputs?: boolean;
  packedOutput?: boolean;
}

const AXES = 'xyzwuv';

const PRELUDE = `struct ivec5 { int x, y, z, w, u; };
struct ivec6 { int x, y, z, w, u, v; };
#define NAN intBitsToFloat(uniforms[0].x)
#define isnan(x) tenonIsNaN(x)
#define round(x) tenonRound(x)
bool tenonIsNaN(float x) { return (floatBitsToInt(x) & 0x7fffffff) > 0x7f800000; }
bvec4 tenonIsNaN(vec4 x) { return bvec4(isnan(x.x), isnan(x.y), isnan(x.z), isnan(x.w)); }
int tenonRound(float x) { return int(floor(x + 0.5)); }
ivec4 tenonRound(vec4 x) { return ivec4(floor(x + 0.5)); }
int imod(int x, int y) { return x - x / y * y; }
int tenonAt;
float tenonValue;
void setOutput(float value) { tenonValue = value; }
out ivec4 tenonResult;`;

/** `NAN` is a uniform, since a compiler may assume that constants are finite. */
export const CUSTOM_UNIFORMS = [0x7fc00000, 0, 0, 0];

/** The output's coordinate along each axis, as code. */
function coordinatesIn(shape: number[]): string[] {
  return shape.map((length, axis) => `tenonAt / ${sizeOf(shape.slice(axis + 1))} % ${length}`);
}

function inputSource(name: string, {shape, dtype}: Spec, index: number, outputShape: number[]): string {
  const getter = `get${name[0].toUpperCase()}${name.slice(1)}`;
  const offsets = shape.map((_, axis) => ` + ${AXES[axis]} * ${sizeOf(shape.slice(axis + 1))}`);
  const aligned = coordinatesIn(outputShape).slice(outputShape.length - shape.length);
  const atOutput = `float ${getter}AtOutCoords() { return ${getter}(${shape.map((length, axis) => (length === 1 ? 0 : aligned[axis]))}); }`;
  return `uniform isampler2DArray tenonInput${index};
float ${getter}Flat(int at) {
  ivec4 own = layouts[${index + 1}];
  int texel = at / 4 % own.z;
  ivec4 words = texelFetch(tenonInput${index}, ivec3(texel & own.y, texel >> own.x, at / 4 / own.z), 0);
  return ${dtype === 'float32' ? 'intBitsToFloat' : 'float'}(words[at & 3]);
}
float ${getter}(${shape.map((_, axis) => `int ${AXES[axis]}`)}) { return ${getter}Flat(0${offsets.join('')}); }
${shape.length <= outputShape.length ? atOutput : ''}`;
}

function check(program: GPGPUProgram, inputs: Spec[], dtype: DataType): void {
  const {variableNames, outputShape, userCode, packedInputs, packedOutput} = program;
  if (packedInputs || packedOutput || /\b(gl_FragCoord|resultUV)\b/.test(userCode)) {
    fail(
      "compileAndRun: a program that is packed, or that uses gl_FragCoord or resultUV, depends on how TensorFlow.js lays out textures. Write it for one element, or with ops, or run it on 'wasm'.",
    );
  }
  if (variableNames.length !== inputs.length)
    fail(`compileAndRun: the program names ${variableNames.length} inputs, but got ${inputs.length}.`);
  for (const spec of [...inputs, {shape: outputShape, dtype}]) {
    if (spec.shape.length > AXES.length || spec.dtype === 'string' || spec.dtype === 'complex64')
      fail(
        `compileAndRun: a shader takes real numbers of rank 6 at most, not ${spec.dtype} ${showShape(spec.shape)}.`,
      );
  }
}

/** A fragment shader that runs the program's `main` for each of a texel's four elements. Its samplers are `tenonInput0` and so on. */
export function customSource(program: GPGPUProgram, inputs: Spec[], dtype: DataType): string {
  check(program, inputs, dtype);
  const {variableNames, outputShape, userCode, customUniforms = []} = program;
  const type = outputShape.length > 1 ? `ivec${outputShape.length}` : 'int';
  const word =
    dtype === 'float32'
      ? 'floatBitsToInt(tenonValue)'
      : `int(round(tenonValue)${dtype === 'bool' ? ' != 0' : ''})`;
  return `${header(inputs.length, 1)}${PRELUDE}
int tenonTexel() { return ID; }
#undef ID
${type} getOutputCoords() { return ${type}(${coordinatesIn(outputShape).join() || 0}); }
${inputs.map((input, index) => inputSource(variableNames[index], input, index, outputShape)).join('\n')}
${customUniforms.map(({name, type, arrayIndex}) => `uniform ${type} ${name}${arrayIndex ? `[${arrayIndex}]` : ''};`).join('\n')}
#define main tenonMain
#line 1
${userCode}
#undef main
void main() {
  ivec4 words = ivec4(0);
  for (int lane = 0; lane < 4; lane++) {
    tenonAt = 4 * tenonTexel() + lane;
    tenonValue = 0.0;
    if (tenonAt < ${sizeOf(outputShape)}) tenonMain();
    words[lane] = ${word};
  }
  tenonResult = words;
}`;
}

/** A function that gives the program's uniforms those values, once it is in use. */
export function uniformSetter(
  gl: WebGL2RenderingContext,
  {customUniforms = []}: GPGPUProgram,
  values: number[][],
): (program: WebGLProgram) => void {
  const setters = customUniforms.map(({name, type, arrayIndex}, index) => {
    const width = Number(type.at(-1)) || 1;
    const own = [...(values[index] ?? [])];
    if (own.length !== width * (arrayIndex || 1))
      fail(
        `compileAndRun: the uniform '${name}' needs ${width * (arrayIndex || 1)} numbers, but got ${own.length}.`,
      );
    const method = `uniform${width as 1 | 2 | 3 | 4}${type[0] === 'i' ? 'i' : 'f'}v` as const;
    return (program: WebGLProgram): void => gl[method](gl.getUniformLocation(program, name), own);
  });
  return (program) => setters.forEach((set) => set(program));
}
