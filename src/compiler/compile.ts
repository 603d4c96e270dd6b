import {backend} from '../core/backend-registry.js';
import {moveData} from '../core/backend.js';
import {flag} from '../core/flags.js';
import type {Call, Executable, Program, Value} from '../core/program.js';
import {scoped} from '../core/scopes.js';
import {state} from '../core/state.js';
import {adopt, registeredVariables, type Tensor, tensorOf} from '../core/tensor.js';
import type {DataId, TensorInfo} from '../core/types.js';
import {finish, scopedWork, type Work} from '../core/work.js';
import {allOperandsOf, hasBoxed} from './calls.js';
import {optimize} from './optimize.js';
import {dropDeadCalls} from './passes/dead-calls.js';
import {release, replay, retain} from './replay.js';
import {type Builder, type Result, withResults} from './results.js';
import {type Source, Tracer} from './tracer.js';
import {MAX_COPIED_SIZE, weightOf} from './weight-store.js';

/** A traced function, ready to run on the backend that was active. It holds no tensor that `memory()` counts. */
export interface Compiled {
  /** What the backend was given. Its constants are disposed. */
  program: Program;
  arenaBytes?: number;
  /** About what it takes, beside the weights that it shares with tensors from outside. */
  bytes: number;
  /** For a draft: its optimised program with all its results, and the way to draft one that differs only in shapes. */
  source?: {whole: Program; build(whole: Program): Compiled};
  /** True once a kernel or a variable that was frozen into it has changed. It must not run then, or on another backend. */
  isStale(): boolean;
  /** Takes a tensor for each `tracer.input`, assigns the variables, and gives new tensors. */
  run(inputs: Tensor[]): Tensor[];
  /** The same, where the caller can wait. Meanwhile it may dispose the inputs and the program. */
  runAsync(inputs: Tensor[]): Work<Tensor[]>;
  dispose(): void;
}

type Way = 'frozen' | 'draft';

/** What tools are told of every program. */
export interface Observer {
  /** Called while the program's constants are alive. `results` are the function's, which `outputs` are drawn from. */
  onProgram?(program: Program, results: Result[]): void;
  onRun?(compiled: Compiled): void;
  onCall?(call: Call, milliseconds: number): void;
}

/** About what the records of one call take. */
const CALL_BYTES = 2048;

let observer: Observer | undefined;

/** Sets the one observer, or with no argument removes it. */
export function observePrograms(next?: Observer): void {
  observer = next;
}

/** False where kernels must be seen one by one: under a tape, a profile or another trace, or by the flag. */
export function canCompile(): boolean {
  return !state.launch && state.tapes.length === 0 && flag<boolean>('COMPILE', true);
}

/** The bytes of the large constants that were made from nothing outside the trace, and so live only for its program. */
function ownBytesOf({calls, outputs}: Program, outside: Set<DataId>): number {
  const owned = new Map<DataId, number>();
  for (const {constant} of [...calls.flatMap(allOperandsOf), ...outputs]) {
    if (constant && constant.size > MAX_COPIED_SIZE && !outside.has(weightOf(constant.dataId).source))
      owned.set(constant.dataId, 4 * constant.size);
  }
  return [...owned.values()].reduce((sum, bytes) => sum + bytes, 0);
}

function* conclude(tracer: Tracer, returned: Value[], isDraft: boolean): Work<Compiled> {
  const active = backend();
  const {kernelsVersion} = state;
  const assigned = tracer.variables
    .filter(({variable, placeholder}) => variable.dataId !== placeholder && !variable.isDisposed)
    .map(({variable}) => variable);
  const outputs = [...returned, ...assigned.map((variable) => tracer.valueFor(variable))];
  const checks = tracer.variables.flatMap(({variable, version, isRead, buffer, placeholder: {value}}) => {
    const {trainable, isDisposed} = variable;
    if (isDisposed) {
      // It lived only inside the function, so each run sees it start from the same values.
      if (tracer.sources.delete(value)) value.constant = tracer.constant({...value, dataId: buffer}).constant;
      return [];
    }
    if (!isRead && !assigned.includes(variable)) return [];
    const isFrozen = isRead && value.constant;
    return () =>
      variable.isDisposed || variable.trainable !== trainable || (isFrozen && variable.version !== version);
  });
  const outside = new Set([
    ...Array.from(tracer.captured.values(), ({dataId}) => weightOf(dataId).source),
    ...tracer.variables
      .filter(({variable}) => !variable.isDisposed)
      .map(({buffer}) => weightOf(buffer).source),
  ]);
  tracer.restoreVariables();

  const sources = [...tracer.sources];
  const inputs = [...tracer.inputs, ...tracer.sources.keys()];
  const traced = dropDeadCalls({inputs, calls: tracer.calls, outputs});
  // Passes and backends' compilers know only numbers.
  const builder: Builder = {
    *optimize(part): Work<Program> {
      return hasBoxed(part) ? part : yield* optimize(part, tracer.composites);
    },
    *build(part): Work<Executable> {
      if (hasBoxed(part)) return replay(part);
      if ((yield) && !isDraft && active.compileInSteps) return yield* active.compileInSteps(part);
      return active[isDraft ? 'draft' : 'compile']?.(part) ?? replay(part);
    },
  };
  const draw = ([{shape, dtype}, source]: [Value, Source]): Tensor =>
    typeof source === 'function' ? tensorOf(source(), shape, dtype) : source;
  const {link} = tracer;
  const [count, traceBytes] = [returned.length, CALL_BYTES * (8 + traced.calls.length)];

  const operandsFor = (given: Tensor[]): Tensor[] => {
    const operands = [...given, ...sources.map(draw)];
    for (const operand of operands) {
      operand.throwIfDisposed();
      moveData(operand, active);
    }
    return operands;
  };
  function* build(whole: Program): Work<Compiled> {
    let program = whole;
    const executable = yield* withResults(whole, (separated, results) => {
      program = separated;
      if (!isDraft) observer?.onProgram?.(program, results);
      return link?.(program, builder) ?? builder.build(program);
    });
    // Each run that waits holds the executable, as the program does.
    let [holders, isDisposed] = [1, false];
    const letGo = (): unknown => --holders === 0 && executable.dispose();
    const compiled: Compiled = {
      program,
      arenaBytes: executable.arenaBytes,
      bytes: traceBytes + (executable.bytes ?? 0) + ownBytesOf({...program, outputs: whole.outputs}, outside),
      source: isDraft && !link ? {whole, build: (other) => finish(build(other))} : undefined,
      isStale: () => state.kernelsVersion !== kernelsVersion || checks.some((check) => check()),
      run: (given) =>
        scoped(() => {
          observer?.onRun?.(compiled);
          const tensors = executable.run(operandsFor(given), observer?.onCall).map((info) => adopt(info));
          tensors.splice(count).forEach((tensor, index) => assigned[index].assign(tensor));
          return tensors;
        }),
      *runAsync(given): Work<Tensor[]> {
        // Runs that assign variables must not overlap.
        if (!executable.runAsync || assigned.length > 0 || observer) return compiled.run(given);
        let held: TensorInfo[] = [];
        scoped(() => void (held = operandsFor(given).map(retain)));
        holders++;
        try {
          return (yield* executable.runAsync(held)).map((info) => adopt(info));
        } finally {
          held.forEach(release);
          letGo();
        }
      },
      dispose(): void {
        if (!isDisposed) letGo();
        isDisposed = true;
      },
    };
    return compiled;
  }
  return yield* build(yield* builder.optimize(traced));
}

/**
 * Traces `body`, which asks the tracer for its inputs and returns its results, and compiles what it did. Tensors
 * that it makes are disposed unless kept. Variables are as they were until the program runs.
 *
 * @param way `frozen` compiles variables in as constants, until they change. A `draft` generates no code.
 */
export function compile(body: (tracer: Tracer) => Tensor[], way?: Way): Compiled {
  return finish(compiling(body, way));
}

/** The same as work. A body that pauses must not see variables, which are hidden from all other code during a trace. */
export function* compiling(
  body: (tracer: Tracer) => Tensor[] | Work<Tensor[]>,
  way?: Way,
  seesVariables = true,
): Work<Compiled> {
  backend();
  const tracer = new Tracer(way === 'frozen');
  const outer = {launch: state.launch, tracer: state.tracer};
  let returned: Value[] = [];
  let compiled: Compiled | undefined;
  function* trace(): Work<void> {
    try {
      if (seesVariables) for (const variable of Object.values(registeredVariables)) tracer.watch(variable);
      Object.assign(state, {launch: tracer.launch, tracer});
      const results = body(tracer);
      returned = (Array.isArray(results) ? results : yield* results).map((tensor) => tracer.valueFor(tensor));
    } finally {
      Object.assign(state, outer);
    }
  }
  function* build(): Work<void> {
    compiled = yield* conclude(tracer, returned, way === 'draft');
  }
  try {
    yield* scopedWork(trace());
    yield* scopedWork(build());
    return compiled as Compiled;
  } finally {
    tracer.dispose();
  }
}
