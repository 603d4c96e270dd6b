// One model on two runtimes that have ONNX Runtime's API, in Node.js or in a page.
import {median} from '../statistics.mjs';

/** Each runtime runs for this long in its turn. Idle threads spin for a while, so a pause comes between turns. */
const TURN_MS = 200;
const PAUSE_MS = 50;

let open = [];

/** Loads a file on each runtime, and gives the outputs of each. */
export async function load(runtimes, file, feed, threads, provider) {
  open = [];
  const outputs = [];
  for (const {InferenceSession, Tensor} of runtimes) {
    const session = await InferenceSession.create(file, {
      intraOpNumThreads: threads,
      logSeverityLevel: 3,
      executionProviders: [provider],
    });
    const tensorOf = ({type, shape, values}) =>
      new Tensor(
        type,
        type === 'int64' ? BigInt64Array.from(values, BigInt) : Float32Array.from(values),
        shape,
      );
    const inputs = Object.fromEntries(Object.entries(feed).map(([name, input]) => [name, tensorOf(input)]));
    // A run ends with every output in a typed array.
    const run = async () => {
      const results = await session.run(inputs);
      return session.outputNames.map((name) => ({shape: results[name].dims, values: results[name].data}));
    };
    open.push({session, run});
    outputs.push((await run()).map(({shape, values}) => ({shape, values: Array.from(values)})));
  }
  return outputs;
}

/** The median milliseconds on each runtime, after as long a warm-up as half the measuring. It closes the sessions. */
export async function time(seconds) {
  let times;
  for (const share of [1 / 3, 2 / 3]) {
    times = open.map(() => []);
    for (
      const end = performance.now() + 1000 * seconds * share;
      times[0].length < 10 || performance.now() < end;
    ) {
      for (const [index, {run}] of open.entries()) {
        await new Promise((resolve) => setTimeout(resolve, PAUSE_MS));
        for (
          let [runs, last] = [0, performance.now() + TURN_MS];
          runs < 3 || performance.now() < last;
          runs++
        ) {
          const start = performance.now();
          await run();
          times[index].push(performance.now() - start);
        }
      }
    }
  }
  for (const {session} of open.splice(0)) await session.release();
  return times.map(median);
}
