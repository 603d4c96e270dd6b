import {type DataType, isTypedArray} from './dtypes.js';
import {fail} from './errors.js';
import {env, flag} from './flags.js';
import {observeKernels, type Observer} from './profiling.js';
import {showShape} from './shapes.js';
import {state} from './state.js';

/** Refuses NaN and infinities among the numbers, nested or not, of which a tensor is to be made. */
export function checkFinite(values: unknown, dtype: DataType): void {
  if (Array.isArray(values) || isTypedArray(values)) for (const value of values) checkFinite(value, dtype);
  else if (typeof values === 'number' && !Number.isFinite(values))
    fail(`a tensor of dtype ${dtype} is being made of ${values}.`);
}

function checksValues(): boolean {
  return flag('DEBUG', false) && flag('CHECK_COMPUTATION_FOR_ERRORS', true);
}

const logCall: Observer = ({kernelName, outputs}, measured) => {
  // Resetting the flags calls no hook, so this is where it is noticed.
  if (!flag('DEBUG', false)) return setDebugging(false);
  for (const output of outputs) {
    if (output.dtype !== 'float32' || !checksValues()) continue;
    output.data().then((values) => {
      const odd = values.find((value) => !Number.isFinite(value));
      if (odd !== undefined) console.warn(`Found ${odd} in the result of '${kernelName}'.`);
    });
  }
  measured.then(({kernelTimeMs, inputShapes, outputShapes, extraInfo}) => {
    const took = typeof kernelTimeMs === 'number' ? `${kernelTimeMs.toFixed(3)} ms` : kernelTimeMs.error;
    const [from, to] = [inputShapes, outputShapes].map((shapes) => shapes.map(showShape).join(' '));
    console.log(`${kernelName.padEnd(25)} ${took.padStart(12)}  ${from} -> ${to} ${extraInfo}`);
  });
};

/** What setting the flag `DEBUG` does: each kernel is timed and logged, and values are checked for NaN. */
function setDebugging(isOn: unknown): void {
  if (isOn)
    console.warn('Debugging mode is ON. Each kernel is timed and its output is read back, which is slow.');
  observeKernels(logCall, Boolean(isOn));
  state.checkValues = isOn
    ? (values, dtype) => flag('DEBUG', false) && checkFinite(values, dtype)
    : undefined;
}

/** Adds the flag `DEBUG`, unless it is there. */
export function registerDebugFlag(): void {
  if (!('DEBUG' in env().flagRegistry)) env().registerFlag('DEBUG', () => false, setDebugging);
}
