// A workspace's size depends on the lanes, and the bounds test guards only tensors.
import {Launcher, type Routine} from '../../src/backends/wasm/launch.js';
import {minus} from '../../src/codegen/dims.js';

const GUARD = 64;
const POISON = 0x7fc12345;

/** From now on, a routine that writes just past the workspace that it asked for throws. */
export function guardWorkspaces() {
  const {launch} = Launcher.prototype;
  const guarded = new Map<unknown, Routine<any, any>>();
  const guard =
    (routine: Routine<any, any>): Routine<any, any> =>
    (fn, {args, size}: any, variant) => {
      const band = fn.workspace.at(size);
      fn.repeat(GUARD, (word) => band.at(word).storeInt(POISON));
      routine(fn, args, variant);
      fn.repeat(GUARD, (word) => fn.when(minus(band.at(word).loadInt(), POISON), () => fn.fault(word)));
    };
  Launcher.prototype.launch = function (routine: any, variant, args, work) {
    const size = work?.workspace;
    if (!size) return launch.call(this, routine, variant, args, work);
    if (!guarded.has(routine)) guarded.set(routine, guard(routine));
    const onFault = ([word]: Int32Array) => {
      throw new Error(`${routine.name} writes element ${size + word} of a workspace of ${size}.`);
    };
    launch.call(
      this,
      guarded.get(routine),
      variant,
      {args, size},
      {...work, workspace: size + GUARD, onFault},
    );
  };
}
