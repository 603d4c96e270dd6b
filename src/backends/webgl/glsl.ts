import type {Shader} from '../shaders/code/link.js';
import {infix, type Language, type Operations, printStatements} from '../shaders/code/print.js';

/** One triangle that covers the viewport. */
export const VERTEX_SHADER = `#version 300 es
void main() {
  gl_Position = vec4((gl_VertexID & 1) * 4 - 1, (gl_VertexID & 2) * 2 - 1, 0, 1);
}`;

/** `layouts` has the shift of the width, the mask of the width and the part length of the output and then of each input. */
export function header(inputs: number, uniformVectors: number): string {
  return `#version 300 es
precision highp float;
precision highp int;
precision highp sampler2D;
precision highp isampler2DArray;
uniform ivec4 layouts[${inputs + 1}];
uniform ivec4 uniforms[${uniformVectors}];
#define ID ((int(gl_FragCoord.y) << layouts[0].x) + int(gl_FragCoord.x))
`;
}

/** An operator for scalars that is a function for vectors. */
function comparison(operator: string, name: string): Operations['less'] {
  return (args, {lanes}) => (lanes > 1 ? `${name}(${args})` : infix(operator)(args));
}

/** An operator for ints that is doubled for bools, and that vectors of those lack. */
function logical(operator: string): Operations['and'] {
  return ([a, b], {kind, lanes}) =>
    kind === 'mask' && lanes > 1
      ? `bvec4(ivec4(${a}) ${operator} ivec4(${b}))`
      : infix(kind === 'mask' ? operator + operator : operator)([a, b]);
}

const GLSL: Language = {
  typeOf: (kind, lanes) =>
    ({float: ['float', 'vec4'], int: ['int', 'ivec4'], mask: ['bool', 'bvec4']})[kind][lanes >> 2],
  declaration: (name, type) => `${type} ${name}`,
  operations: {
    less: comparison('<', 'lessThan'),
    lessEqual: comparison('<=', 'lessThanEqual'),
    equal: comparison('==', 'equal'),
    and: logical('&'),
    or: logical('|'),
    not: ([mask], {lanes}) => (lanes > 1 ? `not(${mask})` : `(!${mask})`),
    shiftLeft: infix('<<'),
    shiftRight: infix('>>'),
    round: ([x]) => `roundEven(${x})`,
    bitsOf: ([x]) => `floatBitsToInt(${x})`,
    fromBits: ([bits]) => `intBitsToFloat(${bits})`,
    output: (_, {value}) => `result${value}`,
  },
};

const PRELUDE = `int select(int f, int t, bool c) { return c ? t : f; }
float select(float f, float t, bool c) { return c ? t : f; }
ivec4 select(ivec4 f, ivec4 t, bool c) { return c ? t : f; }
vec4 select(vec4 f, vec4 t, bool c) { return c ? t : f; }
ivec4 select(ivec4 f, ivec4 t, bvec4 c) { return f ^ ((f ^ t) & -ivec4(c)); }
vec4 select(vec4 f, vec4 t, bvec4 c) { return intBitsToFloat(select(floatBitsToInt(f), floatBitsToInt(t), c)); }
`;

function inputSource(name: string, index: number): string {
  return `uniform isampler2DArray ${name}Texture;
ivec4 ${name}Vector(int at) {
  ivec4 own = layouts[${index + 1}];
  int texel = at >> 2;
  int far = int(texel >= 2 * own.z);
  texel -= 2 * far * own.z;
  int near = int(texel >= own.z);
  texel -= near * own.z;
  return texelFetch(${name}Texture, ivec3(texel & own.y, texel >> own.x, 2 * far + near), 0);
}
int ${name}Element(int at) {
  ivec4 texel = ${name}Vector(at);
  ivec2 pair = (at & 2) == 0 ? texel.xy : texel.zw;
  return (at & 1) == 0 ? pair.x : pair.y;
}
`;
}

/** A fragment shader in which each fragment is one invocation, and each colour attachment one part. */
export function toGlsl({body, inputs, uniformVectors, parts}: Shader): string {
  const results = Array.from({length: parts}, (_, part) => `result${part}`);
  return `${header(inputs.length, uniformVectors)}${PRELUDE}${inputs.map(inputSource).join('')}
${results.map((name, part) => `layout(location = ${part}) out ivec4 ${name};`).join('\n')}
void main() {
  ${results.join(' = ')} = ivec4(0);
  int id = ID;
  if (id < uniforms[0].x) {
${printStatements(body, GLSL)}  }
}`;
}
