// A layer's config, as Keras 3 reads it.
import {fail} from '../../../core/errors.js';
import type {ConfigDict, ConfigDictValue} from '../../../core/serializable.js';
import * as activations from '../../activations/functions.js';
import {BuiltIn} from '../../engine/built-in.js';
import {deserializeLayer} from '../../engine/deserialize.js';
import type {Layer} from '../../engine/layer.js';
import {toSnakeCase} from '../../engine/names.js';
import type {Serialized} from '../../engine/registry.js';
import {listOf, type Shape, unwrap} from '../../engine/types.js';
import {Container} from '../../models/container.js';
import {toPythonic} from '../../saving/case-conversion.js';
import {Configurable} from '../../weights/identifiers.js';
import {type Entry, originOf} from '../origins.js';

export function inexpressible(reason: string): never {
  return fail(`Keras cannot express it: ${reason}`);
}

/** Keras 3 refuses slashes in names. */
export function nameOf({name}: {name: string}): string {
  return name.replaceAll('/', '_');
}

const ACTIVATIONS: Record<string, string> = {
  hardSigmoid6: 'hardSigmoid',
  swish: 'silu',
  hardSwish: 'hardSilu',
};

function activationOf(option: string, value: ConfigDictValue, entryOf: Inner): ConfigDictValue {
  const {className, config} = Object(value) as Serialized;
  if (className === 'LayerActivation') return entryOf(deserializeLayer(config.layer as Serialized), true);
  const isBuiltIn = Object.values(activations).some((Class) => Class.className === value);
  if (!isBuiltIn || value === 'gelu_new' || (value === 'hardSigmoid' && option === 'activation'))
    inexpressible(`it has no activation like '${className ?? value}'.`);
  return toSnakeCase(ACTIVATIONS[value as string] ?? (value as string));
}

/** An initializer, a regularizer or a constraint. */
function ruleOf(kind: string, layer: Layer, option: string, value: Serialized): ConfigDictValue {
  const rule = Reflect.get((layer as {cell?: Layer}).cell ?? layer, option) as unknown;
  // The weights exist already, so it does not matter how they began.
  if (!(rule instanceof Configurable))
    return kind === 'Initializer' ? 'zeros' : inexpressible(`its '${option}' is your own code.`);
  const config = toPythonic(value.config) as ConfigDict;
  return {module: `keras.${kind.toLowerCase()}s`, class_name: value.className, config, registered_name: null};
}

const APPLICATIONS: Record<string, string> = {
  LayerScale: 'convnext',
  StochasticDepth: 'convnext',
  CustomScaleLayer: 'inception_resnet_v2',
};

/** Options that say what Keras finds elsewhere, or that it no longer has. */
const DROPPED = [
  'keras',
  'dtype',
  'batchInputShape',
  'inputLength',
  'implementation',
  'dropoutFunc',
  'causal',
  'autoVectorize',
  'kind',
];
/** Options for which null is not the default. */
const NULLABLE = ['mergeMode', 'standardize', 'split', 'ngrams', 'maxTokens', 'outputSequenceLength'];
const RENAMED: Record<string, string> = {outputFeatures: 'outputShape'};

function only(config: ConfigDict, ...names: string[]): void {
  for (const name in config) if (!['name', ...names].includes(name)) delete config[name];
}

/** What differs for a class. Each edits the config, and may give another name for the class. */
function adjust(className: string, config: ConfigDict, layer: Layer): string {
  const isFromKeras = Boolean(layer.keras);
  if (/^(RandomWidth|TensorFlowOpLayer|ConvLSTM2DCell)$/.test(className) || config.kind === 'RandomHeight')
    inexpressible('version 3 has no such layer.');
  if (
    !isFromKeras &&
    (/^(Resizing|CenterCrop)$/.test(className) ||
      (className === 'UpSampling2D' && config.interpolation === 'bilinear'))
  )
    inexpressible('TensorFlow.js places its pixels in another way. Make it with the option `keras: 3`.');
  if (config.numConstants) inexpressible('version 3 has no constants for cells.');
  if (/^(ZeroPadding|Cropping|UpSampling|SpatialDropout)1D$/.test(className)) {
    if (config.dataFormat) inexpressible('it takes channels last only.');
    for (const name of ['padding', 'cropping', 'size'])
      if (name in config) [config[name]] = config[name] as number[];
  }
  if (/^(Batch|Group)Normalization$/.test(className)) {
    if (listOf(config.axis).length > 1) inexpressible('it takes one axis only.');
    [config.axis] = listOf(config.axis);
  }
  if ('unitForgetBias' in config) config.unitForgetBias ??= false;
  if (className.startsWith('SpatialDropout')) delete config.noiseShape;
  config.name = nameOf(layer);
  switch (className) {
    case 'LeakyReLU':
      [config.negativeSlope, config.alpha] = [config.alpha, null];
      break;
    case 'ThresholdedReLU':
      [config.threshold, config.theta] = [config.theta, null];
      return 'ReLU';
    case 'Reshape':
      config.targetShape = (config.targetShape as Shape).map((length) => length ?? -1);
      break;
    case 'RMSNormalization':
      only(config, 'axis', 'epsilon');
      break;
    case 'RNN':
      only(
        config,
        'cell',
        'returnSequences',
        'returnState',
        'goBackwards',
        'stateful',
        'unroll',
        'zeroOutputForMask',
      );
      break;
    case 'Discretization':
      if (config.binBoundaries) config.numBins = null;
      break;
    case 'RandomCrop':
      if (config.outsideTraining !== 'unchanged')
        inexpressible(
          "today's version leaves images as they are outside training. Set `outsideTraining: 'unchanged'`.",
        );
      delete config.outsideTraining;
      break;
    case 'Augmentation':
      if (config.kind === 'RandomRotation') delete config.valueRange;
      return config.kind as string;
    case 'IdentityLayer':
      return 'Identity';
    case 'GroupedQueryAttention':
      return 'GroupQueryAttention';
  }
  return className;
}

/** The layers that an option holds. */
function innerEntries(layer: Layer, trainable: boolean, entryOf: Inner): ConfigDict {
  const className = layer.getClassName();
  if (!/^(Bidirectional|TimeDistributed|RNN|StackedRNNCells)$/.test(className)) return {};
  const entries = layer.innerLayers.map((inner) => entryOf(inner, trainable));
  if (className === 'Bidirectional') {
    for (const {config} of entries) config.zero_output_for_mask = config.return_sequences;
    return {layer: entries[0], backward_layer: entries[1]};
  }
  return className === 'TimeDistributed'
    ? {layer: entries[0]}
    : className === 'RNN'
      ? {cell: entries[0]}
      : {cells: entries};
}

/** A layer that is Python's own code goes back as it came. */
export function pythonEntry(layer: Layer, trainable: boolean): Entry {
  const {entry} = originOf(layer);
  const isOfKeras2 = layer.getClassName() === 'Lambda' && layer.keras !== 3;
  if (!entry || isOfKeras2)
    inexpressible(
      isOfKeras2 && entry
        ? 'it holds the code of Keras 2.'
        : 'it is JavaScript, and did not come from a Keras file.',
    );
  const {batch_input_shape: _shape, ...config} = entry.config;
  const {module = null, registered_name = entry.class_name, class_name} = entry;
  const build_config =
    entry.build_config ?? (layer instanceof Container ? {input_shape: unwrap(layer.feedInputShapes)} : null);
  return {
    module,
    class_name,
    registered_name,
    build_config,
    config: {...config, name: nameOf(layer), trainable},
  };
}

/** Writes a layer that another holds, which may be a model. */
type Inner = (layer: Layer, isInTrainable: boolean) => Entry;

export function layerEntry(layer: Layer, trainable: boolean, entryOf: Inner): Entry {
  const className = layer.getClassName();
  if (layer.isUserDefined || !(layer instanceof BuiltIn) || className === 'Lambda')
    return pythonEntry(layer, trainable);
  const own = layer.getConfig();
  const class_name = adjust(className, own, layer);
  const config: ConfigDict = {};
  for (const [option, value] of Object.entries(own)) {
    if (
      DROPPED.includes(option) ||
      /^(layer|backwardLayer|cells?)$/.test(option) ||
      (value == null && !NULLABLE.includes(option))
    )
      continue;
    const [kind] = /(Initializer|Regularizer|Constraint)$/.exec(option) ?? [];
    const isData = /^(name|equation|biasAxes|vocabulary|oovToken|maskToken|maskValue)$/.test(option);
    const isCode = (value as Serialized | null)?.className === 'function';
    if (isCode && !originOf(layer).entry) inexpressible(`its '${option}' is JavaScript.`);
    config[toSnakeCase(RENAMED[option] ?? option)] = isCode
      ? (originOf(layer).entry as Entry).config[option]
      : kind
        ? ruleOf(kind, layer, option, value as Serialized)
        : /ctivation$/.test(option)
          ? activationOf(option, value, entryOf)
          : ((isData ? value : toPythonic(value)) as ConfigDictValue);
  }
  const module =
    class_name in APPLICATIONS ? `keras.src.applications.${APPLICATIONS[class_name]}` : 'keras.layers';
  const registered_name = class_name in APPLICATIONS ? class_name : null;
  // These of Keras's classes take no flag.
  const flag: ConfigDict = /^(Discretization|HashedCrossing|SpatialDropout.D)$/.test(class_name)
    ? {}
    : {trainable};
  delete config.trainable;
  return {
    module,
    class_name,
    registered_name,
    config: {...config, ...flag, ...innerEntries(layer, trainable, entryOf)},
  };
}
