// The core's peak: a loop of nothing but multiply-adds on registers, in the instructions that Tenon generates.
const SUMS = 12;
const ROUNDS = 200_000;

const multiplyAdd = (a, b, c) => ({family: 'floats', op: 'mulAdd', type: 'floats', a, b, c});

function routine(fn, {factor, out}) {
  const sums = Array.from({length: SUMS}, (_, index) => fn.variable(fn.floats(index)));
  // Each product takes its own sum, so that no engine can move it out of the loop.
  fn.tasks(() =>
    fn.repeat(ROUNDS / 1000, () => sums.forEach((sum) => sum.set(multiplyAdd(sum, factor, fn.floats(1))))),
  );
  sums.forEach((sum) => out.store(sum));
}

/** A function that runs the loop on one thread of the wasm backend, and its floating-point operations. */
export function preparePeak(backend) {
  const {target} = backend.settingsFor();
  const {code, residency} = backend.runtime;
  const out = {place: residency.allocate(4 * target.lanes), offset: 0};
  return {
    run: () => code.launchNow({routine, target, args: {factor: {float: 0.5}, out}, tasks: 1000}),
    flops: 2 * SUMS * ROUNDS * target.lanes,
    name: target.load ? target.name.split(' ')[0] : 'wasm',
  };
}
