import {FUNCTION_HEADER, TYPES} from '../shaders/code/language.js';
import type {Shader} from '../shaders/code/link.js';

export const WORKGROUP_SIZE = 64;

/** The most workgroups along one axis that every device takes. */
export const MAX_WORKGROUPS = 65535;

const PRELUDE = `fn bitsOf(x: vec4f) -> vec4i { return bitcast<vec4i>(x); }
fn fromBits(x: vec4i) -> vec4f { return bitcast<vec4f>(x); }
fn intOf(x: f32) -> i32 { return bitcast<i32>(x); }
fn floatOf(x: i32) -> f32 { return bitcast<f32>(x); }
fn both(a: vec4<bool>, b: vec4<bool>) -> vec4<bool> { return a & b; }
fn either(a: vec4<bool>, b: vec4<bool>) -> vec4<bool> { return a | b; }
fn not(a: vec4<bool>) -> vec4<bool> { return !a; }
fn shiftLeft(x: vec4i, count: u32) -> vec4i { return x << vec4u(count); }
fn shiftRight(x: vec4i, count: u32) -> vec4i { return x >> vec4u(count); }
fn store(part: i32, at: i32, value: vec4i) { results[at] = value; }
`;

const COMPARISONS: Record<string, string> = {equal: '==', lessThan: '<', lessThanEqual: '<='};

function typeOf(name: string): string {
  const [, kind, width] = /^([ib]?)vec(\d)$/.exec(name) ?? [];
  if (width) return kind === 'b' ? `vec${width}<bool>` : `vec${width}${kind || 'f'}`;
  return name === 'int' ? 'i32' : name === 'float' ? 'f32' : name;
}

/** `&&` and `||` are branches, on which a software GPU's compiler can spend minutes. No operand here has an effect. */
function withoutBranches(expression: string): string {
  const operator = /&&|\|\|/.exec(expression)?.[0];
  return operator ? `(${expression.split(operator).join(`) ${operator[0]} (`)})` : expression;
}

/** Rewrites each condition without branches, and each call of GLSL's comparisons as an operator. */
function withOperators(source: string): string {
  type Parentheses = {callee?: string; operands: string[]};
  const open: Parentheses[] = [{operands: ['']}];
  const append = (text: string): void => {
    const {operands} = open[open.length - 1];
    operands[operands.length - 1] += text;
  };
  for (const token of source.split(/(\w*\(|[),])/)) {
    if (token.endsWith('(')) open.push({callee: token.slice(0, -1), operands: ['']});
    else if (token === ',') open[open.length - 1].operands.push('');
    else if (token === ')') {
      const {callee = '', operands} = open.pop() as Parentheses;
      const operator = COMPARISONS[callee];
      append(
        operator ? `((${operands.join(`) ${operator} (`)}))` : `${callee}(${operands.map(withoutBranches)})`,
      );
    } else append(token);
  }
  return open[0].operands.join().replace(/(?<=return | = )[^;]*/g, withoutBranches);
}

function translate(source: string): string {
  return withOperators(source)
    .replace(FUNCTION_HEADER, (_, result, name, parameters: string) => {
      const list = parameters.replace(/(\w+) (\w+)/g, '$2: $1');
      return `fn ${name}(${list})${result === 'void' ? '' : ` -> ${result}`} {`;
    })
    .replace(/^shared (\w+) (\w+)\[(\d+)\];/gm, 'var<workgroup> $2: array<$1, $3>;')
    .replace(new RegExp(`\\b(${TYPES}) (\\w+) =`, 'g'), 'var $2: $1 =')
    .replace(new RegExp(`\\b(${TYPES})\\b`, 'g'), typeOf)
    .replace(/\broundEven\b/g, 'round');
}

function inputSource(name: string, index: number): string {
  return `@group(0) @binding(${index + 2}) var<storage> ${name}Vectors: array<vec4i>;
fn ${name}Ints(at: i32) -> vec4i { return ${name}Vectors[at >> 2]; }
fn ${name}Int(at: i32) -> i32 { return ${name}Vectors[at >> 2][at & 3]; }
`;
}

/** A compute shader. Its bindings are the uniforms, the output and then the inputs. */
export function toWgsl({source, inputs, uniformVectors}: Shader): string {
  // All of a workgroup must reach a barrier, so the test that lets one in is on the workgroup's first invocation.
  const first = source.includes('workgroupBarrier') ? 'start' : 'start + i32(local)';
  return `@group(0) @binding(0) var<uniform> uniforms: array<vec4i, ${uniformVectors}>;
@group(0) @binding(1) var<storage, read_write> results: array<vec4i>;
${inputs.map(inputSource).join('')}${PRELUDE}${translate(source)}
@compute @workgroup_size(${WORKGROUP_SIZE})
fn main(@builtin(workgroup_id) workgroup: vec3u, @builtin(num_workgroups) extent: vec3u, @builtin(local_invocation_index) local: u32) {
  let start = uniforms[1].x + i32(workgroup.y * extent.x + workgroup.x) * ${WORKGROUP_SIZE};
  if (${first} < uniforms[0].x) {
    compute(start + i32(local));
  }
}`;
}
