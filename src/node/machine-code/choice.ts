// Decides whether the wasm backend runs a launch as wasm or as machine code.
import type {Settings} from '../../backends/wasm/launch.js';
import {sharedRuntime} from '../../backends/wasm/runtime/runtime.js';
import {fail} from '../../core/errors.js';
import {env, type FlagValue} from '../../core/flags.js';
import {state} from '../../core/state.js';
import type {Machine} from './machine.js';
import {startMachine} from './machine.js';

const FLAG = 'TENON_TARGET';

/** By default a call on fewer elements stays in wasm, which is quicker to call and needs nothing loaded. */
const FEWEST_ELEMENTS = 4096;
/** A graph's first run would spend longer on generating machine code than it saves, but for calls as large as this. */
const FEWEST_AT_FIRST = 2 ** 23;

/** The name of what is in use and why, with its settings unless it is wasm. */
export interface Choice {
  name: string;
  reason: string;
  settings?: Partial<Settings>;
}

let machine: Machine | undefined;

function choose(wanted: FlagValue): Choice {
  const name = `${wanted}`.trim().toLowerCase();
  const reason = `${FLAG} names it`;
  if (name === 'wasm') return {name, reason};
  if (name !== 'auto' && name !== 'avx2' && name !== 'avx512')
    return fail(`${FLAG} must be auto, wasm, avx2 or avx512, but is '${wanted}'.`);
  const {avx2, avx512} = (machine ??= startMachine(sharedRuntime()));
  if (name !== 'auto') {
    const settings = machine[name];
    return typeof settings === 'string'
      ? fail(`${FLAG} names ${name}, but ${settings}.`)
      : {name, reason, settings};
  }
  if (typeof avx512 !== 'string')
    return {name: 'avx512', reason: 'the processor has AVX-512', settings: avx512};
  return typeof avx2 === 'string'
    ? {name: 'wasm', reason: avx2}
    : {name: 'avx2', reason: avx512, settings: avx2};
}

/** What the wasm backend generates for programs and large calls. It throws if the flag names what cannot run. */
export function chosenTarget(): Choice {
  return choose(env().get(FLAG));
}

let last: {wanted: FlagValue; portable: Settings; settings: Settings} | undefined;

/** The settings for a call on that many elements, given those for wasm. */
export function chooseSettings(portable: Settings, elements: number): Settings {
  const wanted = env().get(FLAG);
  const isBrief = state.firstRuns > 0 && elements < FEWEST_AT_FIRST;
  if (wanted === 'auto' && (isBrief || elements < FEWEST_ELEMENTS)) return portable;
  if (last?.wanted !== wanted || last.portable !== portable) {
    last = {wanted, portable, settings: {...portable, ...choose(wanted).settings}};
  }
  return isBrief ? portable : last.settings;
}

export function registerTargetFlag(): void {
  let accepted: FlagValue = process.env[FLAG] || 'auto';
  const accept = (wanted: FlagValue): void => {
    // A value that is refused leaves the flag as it was.
    env().getFlags()[FLAG] = accepted;
    if (wanted !== 'auto') choose(wanted);
    env().getFlags()[FLAG] = accepted = wanted;
    while (state.programs?.dropOldest());
  };
  env().registerFlag(FLAG, () => process.env[FLAG] || 'auto', accept);
}
