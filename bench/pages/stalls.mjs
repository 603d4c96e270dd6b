// Measures how long a model holds the calling thread. It runs in a page and in Node.js.
import * as tf from 'tenonjs';
import {setThreadsCount} from 'tenonjs/backend/wasm';
import {median} from '../statistics.mjs';

/** The time of an action, and the longest that a timer had to wait meanwhile. */
async function watch(action) {
  const start = performance.now();
  let [last, longest] = [start, 0];
  const tick = () => {
    longest = Math.max(longest, performance.now() - last);
    last = performance.now();
  };
  const timer = setInterval(tick);
  await action().finally(() => clearInterval(timer));
  tick();
  return [last - start, longest];
}

export async function measure(url, feeds, threads) {
  setThreadsCount(threads);
  await tf.setBackend('wasm');
  const mapFeeds = (make) =>
    Object.fromEntries(Object.entries(feeds).map(([name, feed]) => [name, make(feed)]));
  const inputs = mapFeeds(({values, shape, dtype}) => tf.tensor(values, shape, dtype));
  const model = await tf.loadGraphModel(url);
  const run = () => {
    const start = performance.now();
    tf.dispose(model.execute(inputs));
    return performance.now() - start;
  };
  const warmUp = await watch(() => model.warmUp(mapFeeds(({shape}) => shape)));
  const [next, ...steady] = Array.from({length: 16}, run);
  const [waits, shares] = [[], []];
  for (let round = 0; round < 15; round++) {
    // Only Node.js tells how busy its event loop has been.
    const [start, before] = [performance.now(), performance.eventLoopUtilization?.()];
    tf.dispose(await model.executeAsync(inputs));
    waits.push(performance.now() - start);
    shares.push(performance.eventLoopUtilization?.(before).utilization ?? 0);
  }
  return [...warmUp, next, ...[steady, waits, shares].map(median)];
}
