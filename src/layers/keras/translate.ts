// Rewrites the config of a Keras model, of version 2 or 3, as one that the layers here read.
import {fail} from '../../core/errors.js';
import type {ConfigDict, ConfigDictValue} from '../../core/serializable.js';
import {blaming} from '../engine/blame.js';
import type {Serialized} from '../engine/registry.js';
import {layerEntries, type LayerEntry} from '../models/graph-config.js';
import {callOf, flatReferences, inboundNode, plain} from './nodes.js';
import {isOperation, operationEntry} from './operations.js';

type Version = 2 | 3 | undefined;

const AUGMENTATION =
  /^(Random(Flip|Rotation|Zoom|Translation|Contrast|Brightness|Hue|Saturation|Sharpness|Shear|Grayscale|Invert|Erasing|Perspective|Posterization|GaussianBlur|Color\w+|ElasticTransform|Height)|RandAugment|AugMix|CutMix|MixUp|Solarization)$/;

/** Options that choose how Keras computes, or how it once did, and not what. */
const WITHOUT_EFFECT = [
  'useCudnn',
  'flashAttention',
  'synchronized',
  'fused',
  'renormMomentum',
  'optional',
  'autocast',
  'loraRank',
  'loraAlpha',
  'quantizationConfig',
  'hasInputVocabulary',
  'queryShape',
  'keyShape',
  'valueShape',
];

/** Options that change nothing while they are false. Otherwise they stay, and the layer refuses them. */
const OFF_BY_DEFAULT = ['renorm', 'rmsScaling', 'useGate', 'sparse', 'ragged'];

const RENAMED: Record<string, Record<string, string>> = {
  LeakyReLU: {negativeSlope: 'alpha'},
  MultiHeadAttention: {outputShape: 'outputFeatures'},
  EinsumDense: {outputShape: 'outputFeatures'},
};

const CLASS_NAMES = new Map([
  ['Identity', 'IdentityLayer'],
  ['Custom>CustomScaleLayer', 'CustomScaleLayer'],
  ['GroupQueryAttention', 'GroupedQueryAttention'],
]);

function unusedOptions(className: string): string[] {
  if (/^(Separable|Depthwise)Conv/.test(className))
    return ['kernelInitializer', 'kernelRegularizer', 'kernelConstraint'];
  return className === 'Resizing' ? ['fillMode', 'fillValue'] : [];
}

/** A tensor's dtype, as near as there is one. A policy such as `mixed_float16` runs in float32. */
function dtypeOf(dtype: ConfigDictValue): string {
  const {className, config} = Object(dtype) as Serialized;
  const name = String(config?.name ?? dtype);
  const mode = config?.mode ?? /^(\w+?)(_from_|From[A-Z])/.exec(name)?.[1];
  if (mode === 'int8') return 'float32';
  if (mode || /Quantized|GPTQ|AWQ/.test(className ?? ''))
    fail(`its weights are quantized as ${mode}, and only int8 is supported.`);
  return name === 'bool' || name === 'string' ? name : /int/.test(name) ? 'int32' : 'float32';
}

function activationOf(value: ConfigDictValue, version: Version): ConfigDictValue {
  const {className, config} = Object(value) as Serialized;
  if (className && className !== 'function')
    return {className: 'LayerActivation', config: {layer: translate(value as Serialized, version)}};
  const name = String(config ?? value);
  if (name === 'hardSigmoid' && version === 3) return 'hardSigmoid6';
  return name === 'silu' ? 'swish' : name === 'hardSilu' ? 'hardSwish' : name;
}

function optionOf(name: string, value: ConfigDictValue, version: Version): ConfigDictValue {
  if (value == null) return value;
  if (name === 'activation' || name === 'recurrentActivation') return activationOf(value, version);
  if (name === 'layer' || name === 'backwardLayer' || name === 'cell')
    return (value as Serialized).className ? translate(value as Serialized, version) : value;
  if (name === 'cells') return (value as Serialized[]).map((cell) => translate(cell, version));
  const unwrapped = plain(value);
  return 'values' in Object(unwrapped) && !Array.isArray(unwrapped)
    ? (unwrapped as ConfigDict).values
    : unwrapped;
}

function translateLayer(
  {className, config: {dtype, batchShape, ...config}}: Serialized,
  version: Version,
): Serialized {
  const dropped = [...WITHOUT_EFFECT, ...unusedOptions(className)];
  const result: ConfigDict = {};
  for (const [name, value] of Object.entries(config)) {
    if (dropped.includes(name) || (OFF_BY_DEFAULT.includes(name) && !value) || name === '__proto__') continue;
    result[RENAMED[className]?.[name] ?? name] = optionOf(name, value, version);
  }
  if (batchShape) result.batchInputShape = plain(batchShape);
  if (dtype != null) result.dtype = dtypeOf(dtype);
  if (className === 'InputLayer' && result.ragged) fail('ragged inputs are not supported.');
  if (version) result.keras = version;
  if (AUGMENTATION.test(className)) return {className: 'Augmentation', config: {...result, kind: className}};
  return {className: CLASS_NAMES.get(className) ?? className, config: result};
}

function translateSequential(written: Serialized, version: Version): ConfigDict {
  const config = Array.isArray(written.config) ? {layers: written.config} : written.config;
  const layers = layerEntries(config).map((entry) => translate(entry, version));
  const [{config: first}] = layers;
  const shape = config.buildInputShape ?? (written.buildConfig as ConfigDict | undefined)?.inputShape;
  if (shape && !first.batchInputShape && !first.layers) first.batchInputShape = plain(shape);
  return {...config, layers};
}

function translateGraph({config}: Serialized, version: Version): ConfigDict {
  const layers = layerEntries(config).map((entry): LayerEntry => {
    const name = entry.name ?? entry.config?.name;
    return blaming(name, () => {
      if (entry.config && isOperation(entry)) return operationEntry(entry);
      const nodes = Array.isArray(entry.inboundNodes) ? entry.inboundNodes : [];
      return {
        ...translate(entry, version),
        name,
        inboundNodes: nodes.map((node) => inboundNode(callOf(node), 'args' in Object(node))),
      };
    });
  });
  const ends = (value: unknown): ConfigDictValue => flatReferences(plain(value)) as ConfigDictValue;
  return {...config, layers, inputLayers: ends(config.inputLayers), outputLayers: ends(config.outputLayers)};
}

/** Translates a layer or a model. Without a version, layers behave as in TensorFlow.js. */
export function translate(written: Serialized, version: Version): Serialized {
  const {sharedObjectId} = written;
  return {...translateEntry(written, version), ...(sharedObjectId != null && {sharedObjectId})};
}

function translateEntry(written: Serialized, version: Version): Serialized {
  const {className, config} = written;
  if (typeof className !== 'string' || typeof config !== 'object' || !config) return written;
  if (className === 'Sequential') return {className, config: translateSequential(written, version)};
  if (config.inputLayers) return {className, config: translateGraph(written, version)};
  return blaming(String(config.name ?? className), () => translateLayer(written, version));
}
