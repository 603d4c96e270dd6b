// The API of `@tensorflow/tfjs-tflite`, over a graph model.
import {env} from '../../core/flags.js';
import {tidy} from '../../core/scopes.js';
import {isAnyTensor, type Tensor} from '../../core/tensor.js';
import type {DataType} from '../../core/dtypes.js';
import type {NamedTensorMap} from '../../core/types.js';
import type {PortInfo} from '../../graph/graph.js';
import type {ModelInputs} from '../../graph/graph-executor.js';
import type {GraphModel} from '../../graph/graph-model.js';
import {loadGraphModel} from '../../formats/loading.js';
import {dtypeOf} from '../../io/weights/elements.js';

export type TFLiteDataType = 'int8' | 'uint8' | 'bool' | 'int16' | 'int32' | 'uint32' | 'float32' | 'float64';

export interface TFLiteWebModelRunnerOptions {
  /** Has no effect: all models share the threads of the wasm backend, which `setThreadsCount` sets. */
  numThreads?: number;
  /** Times each node, for which the model is not compiled. */
  enableProfiling?: boolean;
  /** The most nodes of a run whose times are kept. */
  maxProfilingBufferEntries?: number;
}

export interface ProfileItem {
  nodeType: string;
  nodeName: string;
  nodeExecMs: number;
}

type TensorDescription = {name: string; shape?: number[]; dtype: DataType};

/** Programs make their inputs from these shapes, so a free length is 1, as the converter has stored it. */
function describe({name, shape = [], dtype}: PortInfo): TensorDescription {
  return {name, shape: shape.map((length) => (length < 0 ? 1 : length)), dtype: dtype as DataType};
}

/** A `.tflite` model. Make one with `loadTFLiteModel`. */
export class TFLiteModel {
  private profile: ProfileItem[] = [];
  private lastTime = 0;

  constructor(
    private readonly model: GraphModel,
    {enableProfiling, maxProfilingBufferEntries = 1024}: TFLiteWebModelRunnerOptions = {},
  ) {
    if (!enableProfiling) return;
    model.executor.observe = ({op, name}): void => {
      const nodeExecMs = performance.now() - this.lastTime;
      this.lastTime += nodeExecMs;
      if (this.profile.length < maxProfilingBufferEntries)
        this.profile.push({nodeType: op, nodeName: name, nodeExecMs});
    };
  }

  get inputs(): TensorDescription[] {
    return this.model.inputs.map(describe);
  }

  get outputs(): TensorDescription[] {
    return this.model.outputs.map(describe);
  }

  /** Runs the model, and gives its one output, or all by name. */
  predict(
    inputs: ModelInputs,
    _config?: {batchSize?: number; verbose?: boolean},
  ): Tensor | Tensor[] | NamedTensorMap {
    const results = this.execute(inputs, []);
    return Array.isArray(results)
      ? Object.fromEntries(this.model.outputNodes.map((name, at) => [name, results[at]]))
      : results;
  }

  /** Runs the model for the tensors that `outputs` names. Integers and bools are cast to their input's dtype. */
  execute(inputs: ModelInputs, outputs: string | string[]): Tensor | Tensor[] {
    const ports = this.inputs;
    const cast = (x: Tensor, port?: TensorDescription): Tensor =>
      port && (x?.dtype === 'int32' || x?.dtype === 'bool') ? x.cast(port.dtype) : x;
    [this.profile, this.lastTime] = [[], performance.now()];
    return tidy(() =>
      this.model.execute(
        isAnyTensor(inputs) || Array.isArray(inputs)
          ? [inputs].flat().map((x, at) => cast(x, ports[at]))
          : Object.fromEntries(
              Object.entries(inputs ?? {}).map(([name, x]) => [
                name,
                cast(
                  x,
                  ports.find((port) => port.name === name),
                ),
              ]),
            ),
        outputs,
      ),
    );
  }

  /** The time of each node in the last run, with the option `enableProfiling`. */
  getProfilingResults(): ProfileItem[] {
    return this.profile;
  }

  /** The same as text, a node on each line. */
  getProfilingSummary(): string {
    return this.profile
      .map(({nodeType, nodeName, nodeExecMs}) => `${nodeExecMs.toFixed(3)} ms\t${nodeType}\t${nodeName}`)
      .join('\n');
  }

  /** Frees the weights. */
  dispose(): void {
    this.model.dispose();
  }
}

/** Loads a `.tflite` file from a URL, from its bytes or, in Node.js, from a path. */
export async function loadTFLiteModel(
  model: string | ArrayBuffer,
  options?: TFLiteWebModelRunnerOptions,
): Promise<TFLiteModel> {
  // Without this query, TensorFlow Hub answers with the model's page.
  const isHubPage = typeof model === 'string' && /^https:\/\/tfhub\.dev\/[^?]*lite-model[^?]*$/.test(model);
  return new TFLiteModel(await loadGraphModel(isHubPage ? `${model}?lite-format=tflite` : model), options);
}

/** The dtype of the tensors that stand for a `.tflite` type. */
export function getDTypeFromTFLiteType(tfliteType: TFLiteDataType): DataType {
  return dtypeOf(tfliteType);
}

/** What the wasm backend can use here. */
export async function getWasmFeatures(): Promise<{simd: boolean; multiThreading: boolean}> {
  const [simd, multiThreading] = await Promise.all(
    ['SIMD', 'MULTITHREAD'].map((name) => env().getAsync(`WASM_HAS_${name}_SUPPORT`)),
  );
  return {simd: Boolean(simd), multiThreading: Boolean(multiThreading)};
}
