// A test's scope frees what the library has leaked into it along with the test's own tensors. This tells them apart:
// a tensor is the test's if an op that the test called gave it, or if the test has used it since.
import {state} from '../../src/core/state.js';
import type {Tensor} from '../../src/core/tensor.js';

/** The code between a test and the op or method that it calls. */
const PLUMBING = /src\/(core\/(scopes|operation|tensor|engine)\.ts|chain\/)/;

/** Tests call compiled functions for their effects, and leave the results. `jit.test.ts` counts their tensors. */
const WARM_UP = /src\/compiler\//;

/** Where the test stands, unless it is waiting, and the library's function that is at work for it, if any. */
function findCaller(): {site?: string; library?: string} {
  const {prepareStackTrace, stackTraceLimit} = Error;
  Object.assign(Error, {prepareStackTrace: (_, frames) => frames, stackTraceLimit: 50});
  const frames = new Error().stack as unknown as NodeJS.CallSite[];
  Object.assign(Error, {prepareStackTrace, stackTraceLimit});
  let library: string | undefined;
  for (const frame of frames) {
    const file = frame.getFileName() ?? (frame.getLineNumber() ? 'a program' : 'node:');
    if (file.startsWith('node:') || file === import.meta.filename || PLUMBING.test(file)) continue;
    if (!/^(?!.*node_modules).*\/src\//.test(file))
      return {site: frame.isAsync() ? undefined : `${file}:${frame.getPosition()}`, library};
    library ??= `${frame.getFunctionName()} in ${file.replace(/.*\/src\//, 'src/')}`;
  }
  return {library};
}

/** Watches the innermost open scope. The result ends that, and describes the tensors that have leaked into it. */
export function watchForLeaks(): () => string[] {
  const {tracked, scopeStarts} = state;
  const depth = scopeStarts.length;
  const unclaimed = new Map<Tensor, string>();

  function arrive(tensors: Tensor[]) {
    const origin = tensors.length > 0 ? findCaller() : {};
    if (!origin.library || WARM_UP.test(origin.library)) return;
    for (const tensor of tensors) {
      unclaimed.set(tensor, `${origin.library} left ${tensor.dtype}[${tensor.shape}]`);
      // Every use of a tensor reads one of these.
      for (const name of ['shape', 'dtype', 'throwIfDisposed']) {
        const value = tensor[name];
        const get = () => {
          const {site, library} = unclaimed.has(tensor) && !tensor.isDisposed ? findCaller() : origin;
          if (!library || (site && site !== origin.site)) unclaimed.delete(tensor);
          return value;
        };
        Object.defineProperty(tensor, name, {get, configurable: true});
      }
    }
  }

  tracked.push = (tensor: Tensor) => {
    if (scopeStarts.length === depth) arrive([tensor]);
    return Array.prototype.push.call(tracked, tensor);
  };
  scopeStarts.pop = () => {
    const start = Array.prototype.pop.call(scopeStarts);
    if (scopeStarts.length === depth) arrive(tracked.slice(start).filter(({isDisposed}) => !isDisposed));
    return start;
  };
  return () => {
    Reflect.deleteProperty(tracked, 'push');
    Reflect.deleteProperty(scopeStarts, 'pop');
    return [...unclaimed].filter(([{isDisposed, kept}]) => !isDisposed && !kept).map(([, origin]) => origin);
  };
}
