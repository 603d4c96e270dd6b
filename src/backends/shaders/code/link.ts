import type {Dispatch} from '../dispatch.js';
import {derivedLoaders, FUNCTION_HEADER} from './language.js';
import {supportFor} from './render-formula.js';

/** A whole shader but for what each API declares in its own way. Its uniforms lie in the array `uniforms` of `ivec4`. */
export interface Shader {
  source: string;
  inputs: string[];
  /** Where each uniform starts, in ints. */
  places: Map<string, number>;
  uniformVectors: number;
  parts: number;
}

/** A dispatch as a driver takes it. */
export interface Launch {
  shader: Shader;
  uniforms: Int32Array<ArrayBuffer>;
  dispatch: Dispatch;
}

/** A chain of more lines than this gets a shader of its own, since software GPUs run every branch. */
const MAX_SHARED_LINES = 24;
const MAX_VARIANTS = 8;

/** The code for `#chain`: the uniform `variant` picks one of the chains, and `slots` says how many tensors it loads. */
function chainSource(group: Dispatch[], codes: string[]): string {
  const loads = group.reduce<string[]>(
    (most, {chain}) => (chain && chain.loads.length > most.length ? chain.loads : most),
    [],
  );
  const guarded = (condition: string, code: string): string =>
    codes.length > 1 ? `if (${condition}) {\n${code}\n}` : code;
  return [
    ...loads.map((load, slot) => `ivec4 s${slot} = ivec4(0);\n${guarded(`slots > ${slot}`, load)}`),
    ...codes.map((code, index) => (index < codes.length - 1 ? guarded(`variant == ${index}`, code) : code)),
  ].join('\n');
}

function build(group: Dispatch[], codes: string[]): Shader {
  const body = group[0].source.replace('#chain', chainSource(group, codes));
  const inputs = [...new Set(group.flatMap((member) => Object.keys(member.inputs)))];
  const examples: Dispatch['uniforms'] = Object.assign(
    {count: 0, variant: 0, slots: 0, zero: 0, firstId: 0},
    ...group.map(({uniforms}) => uniforms),
  );
  const places = new Map<string, number>();
  let end = 0;
  const declarations = Object.entries(examples).map(([name, example]): [string, string] => {
    const width = [example].flat().length;
    const start = (end % 4) + width > 4 ? 4 * Math.ceil(end / 4) : end;
    places.set(name, start);
    end = start + width;
    const lanes = 'xyzw'.slice(start % 4, (start % 4) + width);
    return [name, `\n${width > 1 ? `ivec${width}` : 'int'} ${name} = uniforms[${start >> 2}].${lanes};`];
  });
  // Each function starts by reading the uniforms that it uses. WGSL would not let a barrier depend on a global copy.
  const starts = [...body.matchAll(FUNCTION_HEADER)].map(({index}) => index);
  const functions = starts.map((start, index) => {
    const text = body.slice(index && start, starts[index + 1]);
    const words = new Set(text.match(/\w+/g));
    const used = declarations.flatMap(([name, line]) => (words.has(name) ? [line] : []));
    return text.replace(FUNCTION_HEADER, `$&${used.join('')}`);
  });
  const source =
    supportFor(body) + inputs.map((name) => derivedLoaders(name, body)).join('') + functions.join('');
  return {source, inputs, places, uniformVectors: Math.ceil(end / 4), parts: group[0].parts};
}

/** The part of a launch that starts at an invocation. */
export function startingAt(launch: Launch, first: number): Launch {
  const uniforms = launch.uniforms.slice();
  uniforms[4] = first;
  return {...launch, uniforms};
}

function launchOf(dispatch: Dispatch, shader: Shader, codes: string[]): Launch {
  const {count, chain} = dispatch;
  const uniforms = new Int32Array(4 * shader.uniformVectors);
  uniforms.set([count, codes.indexOf(chain?.code ?? ''), chain?.loads.length ?? 0]);
  for (const [name, value] of Object.entries(dispatch.uniforms)) {
    const place = shader.places.get(name) as number;
    if (typeof value === 'number') uniforms[place] = value;
    else uniforms.set(value, place);
  }
  return {shader, uniforms, dispatch};
}

/**
 * Gives each dispatch a shader. Those that differ only in their chains share one, so that a model's convolutions
 * are compiled once, whatever follows each. `remember` returns the shader that it has for a key, or makes it.
 */
export function link(
  dispatches: Dispatch[],
  remember: (key: string, make: () => Shader) => Shader,
): Launch[] {
  type Group = {members: Dispatch[]; codes: string[]};
  const bySource = new Map<string, Group[]>();
  const isShort = (code: string): boolean => code.split('\n').length <= MAX_SHARED_LINES;
  for (const dispatch of dispatches) {
    const code = dispatch.chain?.code ?? '';
    const groups = bySource.get(dispatch.source) ?? [];
    const group =
      groups.find(({codes}) => codes.includes(code)) ??
      groups.find(({codes}) => codes.length < MAX_VARIANTS && isShort(code) && isShort(codes[0])) ??
      groups[groups.push({members: [], codes: []}) - 1];
    group.members.push(dispatch);
    if (!group.codes.includes(code)) group.codes.push(code);
    bySource.set(dispatch.source, groups);
  }
  const launches = new Map<Dispatch, Launch>();
  for (const [source, groups] of bySource) {
    for (const {members, codes} of groups) {
      const shader = remember(source + codes.sort().join('#'), () => build(members, codes));
      for (const dispatch of members) launches.set(dispatch, launchOf(dispatch, shader, codes));
    }
  }
  return dispatches.map((dispatch) => launches.get(dispatch) as Launch);
}
