import {type Command, InvalidArgumentError} from 'commander';
import {getThreadsCount} from '../../backends/wasm/runtime/runtime.js';
import {getBackend} from '../../core/backend-registry.js';
import {chosenTarget} from '../../node/machine-code/choice.js';
import {showShape} from '../../core/shapes.js';
import {countFlops, quantile, type StepTime, timeSteps} from '../portable/measuring.js';
import {printTable, showBytes, showTime, toJSON} from '../report.js';
import {
  addSessionOptions,
  mentionNoise,
  parseCount,
  repeat,
  type SessionOptions,
  startSession,
  timedRun,
} from '../session.js';

interface BenchOptions extends SessionOptions {
  seconds: number;
  runs?: number;
  profile?: boolean;
}

const LEAST_RUNS = 5;
const MAX_PROFILED_RUNS = 25;

function parseSeconds(text: string): number {
  if (!(Number(text) > 0 && Number.isFinite(Number(text))))
    throw new InvalidArgumentError('It must be a number above 0.');
  return Number(text);
}

function printSteps(steps: StepTime[], medianMs: number): void {
  const total = steps.reduce((sum, {milliseconds}) => sum + milliseconds, 0);
  const rows = steps.map(({milliseconds, kernels, shape, nodes}) => [
    showTime(milliseconds),
    `${((100 * milliseconds) / total).toFixed(1)}%`,
    kernels.join('+'),
    showShape(shape),
    nodes.join(', '),
  ]);
  printTable(`${steps.length} compiled steps take ${showTime(total)} of ${showTime(medianMs)}`, rows, [0, 1]);
}

async function bench(location: string, options: BenchOptions): Promise<void> {
  const {model, feeds, loadMs} = await startSession(location, options);
  const run = async (): Promise<number> => (await timedRun(model, feeds)).milliseconds;
  const firstRunMs = await run();
  mentionNoise(feeds, options);
  const seconds = options.runs ? 0 : options.seconds;
  await repeat(run, 3, seconds / 3);
  const times = await repeat(run, options.runs ?? LEAST_RUNS, (2 * seconds) / 3);
  const [medianMs, p95Ms] = [quantile(times, 0.5), quantile(times, 0.95)];
  const peakBytes = 1024 * process.resourceUsage().maxRSS;
  const {steps, arenaBytes} = await timeSteps(
    run,
    options.profile ? Math.min(times.length, MAX_PROFILED_RUNS) : 1,
  );
  const flops = await countFlops(run);
  const gflops = flops / medianMs / 1e6;
  const backend = getBackend();
  const threads = backend === 'wasm' ? getThreadsCount() : undefined;
  const target = backend === 'wasm' ? chosenTarget() : undefined;
  if (options.json) {
    const figures = {
      target: target && {name: target.name, reason: target.reason},
      loadMs,
      firstRunMs,
      runs: times.length,
      medianMs,
      p95Ms,
      flops,
      gflops,
      peakBytes,
      arenaBytes,
    };
    console.log(toJSON({backend, threads, ...figures, steps: options.profile ? steps : undefined}));
    return;
  }
  printTable(
    `${location} on ${backend}${threads ? `, ${threads} thread${threads > 1 ? 's' : ''}` : ''}`,
    [
      ...(target ? [['code', target.name, `since ${target.reason}`]] : []),
      ['load', showTime(loadMs)],
      ['first run', showTime(firstRunMs)],
      ['median', showTime(medianMs), `of ${times.length} runs`],
      ['p95', showTime(p95Ms)],
      ['GFLOP/s', gflops.toFixed(1), `${(flops / 1e6).toFixed(1)} MFLOP in each run`],
      ['peak memory', showBytes(peakBytes), `the whole process; activations take ${showBytes(arenaBytes)}`],
    ],
    [1],
  );
  if (options.profile) printSteps(steps, medianMs);
}

export function addBenchCommand(program: Command): void {
  addSessionOptions(program.command('bench').description('time a model'))
    .option('--seconds <seconds>', 'how long to measure, warm-up included', parseSeconds, 3)
    .option('--runs <count>', 'time this many runs, however long they take', parseCount)
    .option('--profile', 'show the time of each fused step, with the nodes that it came from')
    .action(bench);
}
