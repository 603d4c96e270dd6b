// Timing that works in Node.js and in a page.

export function median(values) {
  const sorted = [...values].sort((a, b) => a - b);
  return (sorted[(sorted.length - 1) >> 1] + sorted[sorted.length >> 1]) / 2;
}

export function geometricMean(values) {
  return Math.exp(values.reduce((sum, value) => sum + Math.log(value), 0) / values.length);
}

/**
 * The median milliseconds of each action. They take turns, so that a change in the machine's speed falls on all
 * alike. The first third of the time is warm-up. An action may return a promise.
 */
export async function timeInTurn(actions, seconds, leastRounds = 7) {
  const repeat = async (share, least) => {
    const times = actions.map(() => []);
    const end = performance.now() + 1000 * seconds * share;
    for (let round = 0; round < least || performance.now() < end; round++) {
      for (const [index, action] of actions.entries()) {
        const start = performance.now();
        const result = action();
        if (result instanceof Promise) await result;
        times[index].push(performance.now() - start);
      }
    }
    return times;
  };
  await repeat(1 / 3, 3);
  return (await repeat(2 / 3, leastRounds)).map(median);
}
