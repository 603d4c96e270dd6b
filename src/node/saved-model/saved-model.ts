import type {NativeBackend} from '../../backends/tensorflow/backend.js';
import {BACKEND_NAME} from '../../backends/tensorflow/forms.js';
import {cApi} from '../../backends/tensorflow/library/c-api.js';
import {type Port, Session} from '../../backends/tensorflow/session.js';
import {findBackend} from '../../core/backend-registry.js';
import {fail, messageOf} from '../../core/errors.js';
import {op} from '../../core/operation.js';
import {showShape} from '../../core/shapes.js';
import {adopt, copyIfForeign, isAnyTensor, type Tensor} from '../../core/tensor.js';
import type {NamedTensorMap} from '../../core/types.js';
import {readGraphs, type SavedModelTensorInfo, type SignatureDefEntry, TYPE_NAMES} from './meta-graphs.js';

type Tensors = Tensor | Tensor[] | NamedTensorMap;

/** Once it has fused one of these, TensorFlow aborts the process on an input of the wrong rank. */
const WINDOW_OPS = /Conv[23]D|Conv2d|Pool|BatchNorm/;

let liveModels = 0;

function portOf({name, dtype, tfDtype}: SavedModelTensorInfo): Port {
  if (!name || /INVALID|RESOURCE|VARIANT/.test(tfDtype)) fail(`'${name}' (${tfDtype}) is no plain tensor.`);
  return {name, dtype, typeCode: TYPE_NAMES.indexOf(tfDtype)};
}

/** Lengths are TensorFlow's to refuse: a graph often takes more than its signature states. */
function checkInput(
  key: string,
  input: Tensor | undefined,
  {dtype, shape}: SavedModelTensorInfo,
  isRankFixed: boolean,
): Tensor {
  if (!isAnyTensor(input)) fail(`the input '${key}' must be a tensor.`);
  input.throwIfDisposed();
  if (input.dtype !== dtype) fail(`the input '${key}' must be ${dtype}, but is ${input.dtype}.`);
  if (isRankFixed && shape && input.rank !== shape.length)
    fail(
      `the input '${key}' must have the rank of ${showShape(shape)}, but has the shape ${showShape(input.shape)}.`,
    );
  return copyIfForeign(input);
}

function withoutIndex(infos: SignatureDefEntry['inputs']): SavedModelTensorInfo[] {
  return Object.values(infos).map((info) => ({...info, name: info.name.replace(/:0$/, '')}));
}

/** One signature of a SavedModel, which TensorFlow runs. */
export class TFSavedModel {
  constructor(
    private session: Session | undefined,
    private readonly signature: SignatureDefEntry,
    private readonly areRanksFixed = true,
  ) {
    liveModels++;
  }

  /** The inputs, in the order of their names in the signature. */
  get inputs(): SavedModelTensorInfo[] {
    return withoutIndex(this.signature.inputs);
  }

  /** The outputs, in the order of their names in the signature. */
  get outputs(): SavedModelTensorInfo[] {
    return withoutIndex(this.signature.outputs);
  }

  /** Runs the model. Inputs by name give outputs by name; otherwise they are in order, and a single one is bare. */
  predict(inputs: Tensors, _config?: object): Tensors {
    const keys = Object.keys(this.signature.outputs);
    const outputs = this.run('predict', inputs, keys);
    if (isAnyTensor(inputs) || Array.isArray(inputs)) return outputs.length === 1 ? outputs[0] : outputs;
    return Object.fromEntries(keys.map((key, index) => [key, outputs[index]]));
  }

  /** Computes only the outputs that have those names in the signature. */
  execute(inputs: Tensors, outputs: string | string[]): Tensor | Tensor[] {
    const results = this.run('execute', inputs, [outputs].flat());
    return Array.isArray(outputs) ? results : results[0];
  }

  /** Frees the graph and its variables. */
  dispose(): void {
    if (!this.session) return;
    this.session.dispose();
    this.session = undefined;
    liveModels--;
  }

  private run(caller: string, given: Tensors, outputKeys: string[]): Tensor[] {
    return op(caller, () => {
      const session = this.session ?? fail('the SavedModel is disposed.');
      const {inputs, outputs} = this.signature;
      const keys = Object.keys(inputs);
      const list = isAnyTensor(given) ? [given] : Array.isArray(given) ? given : undefined;
      if (Object.keys(list ?? given ?? {}).length !== keys.length)
        fail(`the model takes the inputs ${keys.join(', ')}.`);
      const tensors = keys.map((key, index) =>
        checkInput(key, list ? list[index] : (given as NamedTensorMap)[key], inputs[key], this.areRanksFixed),
      );
      const wanted = outputKeys.map((key) =>
        Object.hasOwn(outputs, key)
          ? outputs[key]
          : fail(`'${key}' is not one of the outputs ${Object.keys(outputs).join(', ')}.`),
      );
      return session
        .run(tensors, Object.values(inputs).map(portOf), wanted.map(portOf))
        .map((info) => adopt(info));
    })();
  }
}

/** Loads one signature of a SavedModel. TensorFlow runs it, whichever backend is active. */
export async function loadSavedModel(
  path: string,
  tags = ['serve'],
  signature = 'serving_default',
): Promise<TFSavedModel> {
  const graphs = await readGraphs(path);
  try {
    const show = (list: string[]): string => `[${list.toSorted()}]`;
    const {signatureDefs, ops} =
      graphs.find((graph) => show(graph.tags) === show(tags)) ??
      fail(
        `it has no graph with the tags ${show(tags)}, only ${graphs.map((graph) => show(graph.tags)).join(', ')}.`,
      );
    if (!Object.hasOwn(signatureDefs, signature)) {
      fail(`it has no signature '${signature}', only ${show(Object.keys(signatureDefs))}.`);
    }
    cApi();
    const backend = findBackend(BACKEND_NAME) ?? fail(`the backend '${BACKEND_NAME}' has been removed.`);
    const areRanksFixed = ops.length === 0 || ops.some((name) => WINDOW_OPS.test(name));
    return new TFSavedModel(
      new Session(backend as NativeBackend, path, tags),
      signatureDefs[signature],
      areRanksFixed,
    );
  } catch (cause) {
    throw new Error(`loadSavedModel: ${path}: ${messageOf(cause)}`, {cause});
  }
}

/** How many SavedModels are loaded and not disposed. */
export function getNumOfSavedModels(): number {
  return liveModels;
}
