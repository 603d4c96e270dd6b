import type {Shader} from '../shaders/code/link.js';
import {each} from '../shaders/code/language.js';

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

const PRELUDE = `#define bitsOf floatBitsToInt
#define fromBits intBitsToFloat
#define intOf floatBitsToInt
#define floatOf intBitsToFloat
#define shiftLeft(x, count) (x << count)
#define shiftRight(x, count) (x >> count)
bvec4 both(bvec4 a, bvec4 b) { return bvec4(ivec4(a) & ivec4(b)); }
bvec4 either(bvec4 a, bvec4 b) { return bvec4(ivec4(a) | ivec4(b)); }
int select(int f, int t, bool c) { return c ? t : f; }
float select(float f, float t, bool c) { return c ? t : f; }
ivec4 select(ivec4 f, ivec4 t, bool c) { return c ? t : f; }
vec4 select(vec4 f, vec4 t, bool c) { return c ? t : f; }
ivec4 select(ivec4 f, ivec4 t, bvec4 c) { return f ^ ((f ^ t) & -ivec4(c)); }
vec4 select(vec4 f, vec4 t, bvec4 c) { return fromBits(select(bitsOf(f), bitsOf(t), c)); }
`;

function inputSource(name: string, index: number): string {
  return `uniform isampler2DArray ${name}Texture;
ivec4 ${name}Ints(int at) {
  ivec4 own = layouts[${index + 1}];
  int texel = at >> 2;
  int far = int(texel >= 2 * own.z);
  texel -= 2 * far * own.z;
  int near = int(texel >= own.z);
  texel -= near * own.z;
  return texelFetch(${name}Texture, ivec3(texel & own.y, texel >> own.x, 2 * far + near), 0);
}
int ${name}Int(int at) {
  ivec4 texel = ${name}Ints(at);
  ivec2 pair = (at & 2) == 0 ? texel.xy : texel.zw;
  return (at & 1) == 0 ? pair.x : pair.y;
}
`;
}

/** A fragment shader in which each fragment is one invocation, and each colour attachment one part. */
export function toGlsl({source, inputs, uniformVectors, parts}: Shader): string {
  return `${header(inputs.length, uniformVectors)}${PRELUDE}${inputs.map(inputSource).join('')}
${each(parts, (part) => `layout(location = ${part}) out ivec4 result${part};`)}
${source.replace(/\bstore\((\d), [^,]+, /g, 'result$1 = (')}
void main() {
  ${each(parts, (part) => `result${part} = ivec4(0);`)}
  if (ID < uniforms[0].x) {
    compute(ID);
  }
}`;
}
