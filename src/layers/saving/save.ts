import {dispose} from '../../core/scopes.js';
import {Variable} from '../../core/tensor.js';
import {concatenateArrayBuffers} from '../../io/composite-array-buffer.js';
import {findSaveHandler} from '../../io/routers.js';
import type {IOHandler, ModelArtifacts, SaveConfig, SaveResult} from '../../io/types.js';
import {encodeWeights} from '../../io/weights/encode.js';
import {type Container, version} from '../models/container.js';
import {training} from '../training/extension.js';
import type {Trainer} from '../training/trainer.js';
import {kerasFiles} from './keras-file.js';
import {savedNames} from './weight-names.js';

export async function saveModel(
  model: Container & {trainer?: Trainer; getUserDefinedMetadata(): object},
  target: IOHandler | string,
  config: SaveConfig,
): Promise<SaveResult> {
  if (
    typeof target === 'string' &&
    /^(?!https?:|indexeddb:|localstorage:).*\.(keras|weights\.h5)$/i.test(target)
  )
    return kerasFiles().save(model, target, config);
  const handler = findSaveHandler(target);
  const trainer = config.includeOptimizer ? model.trainer : undefined;
  const artifacts: ModelArtifacts = {
    modelTopology: model.toJSON(null, false),
    format: 'layers-model',
    generatedBy: `Tenon, as TensorFlow.js tfjs-layers v${version}`,
    convertedBy: null,
  };
  if (trainer) artifacts.trainingConfig = training().trainingConfigOf(trainer);
  const metadata = model.getUserDefinedMetadata();
  if (metadata) artifacts.userDefinedMetadata = metadata as ModelArtifacts['userDefinedMetadata'];

  const names = savedNames(model);
  const weights = config.trainableOnly ? model.trainableWeights : model.weights;
  const groups = [
    await encodeWeights(
      weights.map((weight) => ({name: names.get(weight) ?? weight.originalName, tensor: weight.read()})),
    ),
  ];
  if (trainer) {
    const state = await trainer.optimizer.getWeights();
    groups.push(await encodeWeights(state, 'optimizer'));
    // The step count is made for the caller, and the rest is the optimizer's own.
    if (state[0]?.name === 'iter' && !(state[0].tensor instanceof Variable)) dispose(state[0].tensor);
  }
  return handler.save({
    ...artifacts,
    weightData: groups.length === 1 ? groups[0].data : concatenateArrayBuffers(groups.map(({data}) => data)),
    weightSpecs: groups.flatMap(({specs}) => specs),
  });
}
