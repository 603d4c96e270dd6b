import type {Shader} from '../shaders/code/link.js';
import {infix, type Language, printStatements} from '../shaders/code/print.js';

export const WORKGROUP_SIZE = 64;

/** The most workgroups along one axis that every device takes. */
export const MAX_WORKGROUPS = 65535;

const WGSL: Language = {
  typeOf(kind, lanes) {
    const scalar = {float: 'f32', int: 'i32', mask: 'bool'}[kind];
    return lanes > 1 ? `vec4<${scalar}>` : scalar;
  },
  declaration: (name, type, isVariable) => `${isVariable ? 'var' : 'let'} ${name}: ${type}`,
  operations: {
    less: infix('<'),
    lessEqual: infix('<='),
    equal: infix('=='),
    // `&&` and `||` are branches, on which a software GPU's compiler can spend minutes.
    and: infix('&'),
    or: infix('|'),
    not: ([mask]) => `(!${mask})`,
    shiftLeft: ([x, count], {lanes}) => `(${x} << ${lanes > 1 ? 'vec4u' : 'u32'}(${count}))`,
    shiftRight: ([x, count], {lanes}) => `(${x} >> ${lanes > 1 ? 'vec4u' : 'u32'}(${count}))`,
    bitsOf: ([x], {type}) => `bitcast<${type}>(${x})`,
    fromBits: ([bits], {type}) => `bitcast<${type}>(${bits})`,
    output: ([index]) => `results[${index}]`,
    shared: ([index], {value}) => `shared${value}[${index}]`,
  },
};

function inputSource(name: string, index: number): string {
  return `@group(0) @binding(${index + 2}) var<storage> ${name}: array<vec4i>;
fn ${name}Vector(at: i32) -> vec4i { return ${name}[at >> 2]; }
fn ${name}Element(at: i32) -> i32 { return ${name}[at >> 2][at & 3]; }
`;
}

/** A compute shader. Its bindings are the uniforms, the output and then the inputs. */
export function toWgsl({body, inputs, uniformVectors, shared}: Shader): string {
  const arrays = shared.map((length, index) => `var<workgroup> shared${index}: array<vec4f, ${length}>;\n`);
  // All of a workgroup must reach a barrier, so the test that lets one in is on the workgroup's first invocation.
  return `@group(0) @binding(0) var<uniform> uniforms: array<vec4i, ${uniformVectors}>;
@group(0) @binding(1) var<storage, read_write> results: array<vec4i>;
${inputs.map(inputSource).join('')}${arrays.join('')}
@compute @workgroup_size(${WORKGROUP_SIZE})
fn main(@builtin(workgroup_id) workgroup: vec3u, @builtin(num_workgroups) extent: vec3u, @builtin(local_invocation_index) local: u32) {
  let start = uniforms[0].y + i32(workgroup.y * extent.x + workgroup.x) * ${WORKGROUP_SIZE};
  let id = start + i32(local);
  if (${shared.length > 0 ? 'start' : 'id'} < uniforms[0].x) {
${printStatements(body, WGSL)}  }
}`;
}
