import {fmaProbe} from '../../codegen/wasm/target.js';
import {compileStandalone} from '../../backends/wasm/compile/standalone.js';
import {compile, observePrograms} from '../../compiler/compile.js';
import {usePasses} from '../../compiler/optimize.js';
import * as passes from '../../compiler/passes/optional.js';
import {pipelineOf} from '../../compiler/pipeline.js';
import {Untraceable} from '../../compiler/untraceable.js';
import {setBackend} from '../../core/backend-registry.js';
import {Fill} from '../../core/contracts.js';
import {isBoxed} from '../../core/dtypes.js';
import {fail, messageOf} from '../../core/errors.js';
import {showShape} from '../../core/shapes.js';
import {run, type Tensor} from '../../core/tensor.js';
import type {ModelArtifacts} from '../../io/types.js';
import {readModel} from '../models.js';
import {callsOnHost, openSubject, type Subject} from '../subject.js';
import {FILES, writeGlue, writeTypes} from './files.js';
import {layoutOf} from './layout.js';
import type {Layout} from './runtime.js';
import {WeightsFile} from './weights.js';

export interface AheadOptions {
  /** Given the model's inputs, the lengths that the user chose for each, if any. */
  chooseShapes(inputs: Subject['inputs']): (number[] | undefined)[];
  /** The nodes to compute, in place of the model's own outputs. */
  outputs: string[];
}

/** Zeros for each input. A batch that is left free is 1. */
function sampleInputs({inputs}: Subject, chosen: (number[] | undefined)[]): Tensor[] {
  return inputs.map(({name, shape: declared, dtype = 'float32'}, index) => {
    const shape = chosen[index] ?? declared?.map((length, axis) => (length < 0 && axis === 0 ? 1 : length));
    if (isBoxed(dtype))
      fail(`the input '${name}' is ${dtype}, which needs the runtime. Use \`tenon bundle\`.`);
    if (!shape || shape.some((length) => length < 0)) {
      fail(
        `the model leaves the shape of '${name}' free${declared ? ` (${showShape(declared)})` : ''}. Give it, as in --shape ${name}=${declared?.map((length, axis) => (length >= 0 ? length : axis > 0 ? 224 : 1)) ?? '1,224,224,3'}.`,
      );
    }
    return run(Fill, {}, {shape, value: 0, dtype});
  });
}

interface Lowered {
  module: Uint8Array;
  layout: Layout;
}

function refuse(obstacles: string[], preface = ''): void {
  if (obstacles.length === 0) return;
  fail(
    `${preface}these nodes depend on values or need JavaScript, so no fixed wasm module can hold them: ${[...new Set(obstacles)].join(', ')}. ` +
      'Use `tenon bundle`, or cut the model before them with --output <node>.',
  );
}

/** The module without relaxed SIMD and the one with, their layout, and the weights. */
function lowerTwice(
  subject: Subject,
  inputs: Tensor[],
  {weightSpecs = []}: ModelArtifacts,
): [Lowered, Lowered, Uint8Array] {
  const weights = new WeightsFile(weightSpecs);
  const names = {inputs: subject.inputs.map(({name}) => name), outputs: subject.outputs};
  const lowered: Lowered[] = [];
  // Weights that were scaled would no longer fit the coding that they were stored in. An epilogue scales instead.
  const isQuantized = weightSpecs.some(({quantization}) => quantization);
  usePasses(pipelineOf({...passes, foldAffine: isQuantized ? undefined : passes.foldAffine}));
  observePrograms({
    onProgram(program, results): void {
      refuse(callsOnHost(program));
      if (program.inputs.length > inputs.length)
        fail('the model draws random numbers, which needs the runtime. Use `tenon bundle`.');
      if (results.some(({source}) => isBoxed(source.dtype)))
        fail('an output is text or complex, which needs the runtime. Use `tenon bundle`.');
      for (const fma of [false, true]) {
        const standalone = compileStandalone(program, fma);
        lowered.push({
          module: standalone.wasm,
          layout: layoutOf(standalone, program, results, names, weights),
        });
      }
    },
  });
  try {
    compile((tracer) => {
      tracer.unrolls = true;
      return subject.run(inputs.map((input) => tracer.input(input)));
    }, 'frozen').dispose();
  } catch (error) {
    if (error instanceof Untraceable) refuse([error.message]);
    throw error;
  } finally {
    observePrograms();
    usePasses(pipelineOf(passes));
  }
  return [lowered[0], lowered[1], weights.bytes()];
}

/** The files of a model that is compiled ahead of time, by name. */
export async function compileAhead(
  location: string,
  options: AheadOptions,
): Promise<Record<string, string | Uint8Array>> {
  if (!(await setBackend('wasm'))) fail('WebAssembly cannot be compiled here.');
  const artifacts = await readModel(location);
  const subject = await openSubject(location, artifacts, options.outputs);
  const inputs = sampleInputs(subject, options.chooseShapes(subject.inputs));
  const obstacles = subject.findObstacles(inputs);
  if (obstacles.length > 0) {
    // A node also counts as an obstacle if it fails, as with shapes that do not fit, so that must be said too.
    const fault = await subject.runAsync(inputs).then(() => '', messageOf);
    refuse(
      obstacles,
      fault && `On zeros of these shapes the model fails: ${fault} If that is only for the zeros, `,
    );
  }
  const [plain, relaxed, weights] = lowerTwice(subject, inputs, artifacts);
  const layout = {...plain.layout, weightBytes: weights.length};
  const sharesLayout = JSON.stringify(plain.layout) === JSON.stringify(relaxed.layout);
  return {
    'index.js': await writeGlue(layout, fmaProbe()),
    'index.d.ts': writeTypes(layout),
    [FILES.wasm]: plain.module,
    [FILES.relaxed]: (sharesLayout ? relaxed : plain).module,
    [FILES.weights]: weights,
  };
}
