import {fail} from '../../../core/errors.js';
import {randomSource} from '../../../core/random-source.js';
import type {ConfigDict} from '../../../core/serializable.js';
import type {Tensor} from '../../../core/tensor.js';
import type {Tensor4D} from '../../../core/types.js';
import {blaming} from '../../engine/blame.js';
import {type ArgsFor, BuiltIn, withOptions} from '../../engine/built-in.js';
import {numbered, toSnakeCase} from '../../engine/names.js';
import {Noise} from '../../engine/noise.js';
import {dataFormat, extra, refuse, seed, text} from '../../engine/options.js';
import {type Kwargs, listOf, show} from '../../engine/types.js';
import {fromChannelsLast, toChannelsLast} from '../spatial.js';
import type {Effect, Scene} from './effect.js';
import {TINTS} from './tints.js';
import {WARPS} from './warps.js';

const EFFECTS = {...WARPS, ...TINTS};

type Kind = keyof typeof EFFECTS;

/** What Keras saves that changes no image. */
const WITHOUT_EFFECT = ['boundingBoxFormat', 'autoVectorize', 'valueRange'];

const AugmentationOptions = withOptions(BuiltIn, () => ({kind: text, seed, dataFormat: extra(dataFormat)}));

/** One of Keras's random changes of images. Any opens and predicts, since it changes nothing outside training. */
export class Augmentation extends AugmentationOptions {
  static override className = 'Augmentation';
  private readonly settings: ConfigDict;
  private readonly noise = new Noise(this.seed);

  constructor(args: ArgsFor<typeof AugmentationOptions>) {
    super(args);
    this.settings = Object.fromEntries(
      super.unknownOptions(args).map((name) => [name, (args as unknown as ConfigDict)[name]]),
    );
  }

  override unknownOptions(): string[] {
    return [];
  }

  override getConfig(): ConfigDict {
    return {...this.settings, ...super.getConfig()};
  }

  /** The effect, with its settings once they are checked. */
  checkedEffect(): Effect {
    const {kind, settings} = this;
    if (!Object.hasOwn(EFFECTS, kind))
      fail(`Keras's ${kind} can be loaded and predicted with, but not trained through.`);
    const {defaults, apply} = EFFECTS[kind as Kind] as Effect;
    const stray = Object.keys(settings).find((name) => !(name in defaults) && !WITHOUT_EFFECT.includes(name));
    if (stray) fail(`a ${kind} has no option '${stray}'.`);
    const all: ConfigDict = {...defaults, ...settings};
    for (const [name, value] of Object.entries(all))
      if (
        /actor$/.test(name) &&
        value !== null &&
        !((!Array.isArray(value) || value.length === 2) && listOf(value).every(Number.isFinite))
      )
        refuse(name, 'a number or a pair of numbers', value);
    return {defaults: all, apply};
  }

  protected override forward(x: Tensor, {training}: Kwargs): Tensor {
    if (!training) return x;
    if (x.rank === 3) return this.forward(x.reshape([1, ...x.shape]), {training}).reshape(x.shape);
    if (x.rank !== 4) fail(`it takes images, or a batch of them, but got ${show(x.shape)}.`);
    const {defaults, apply} = this.checkedEffect();
    const images = toChannelsLast(x, this.dataFormat) as Tensor4D;
    const [count, height, width] = images.shape;
    const each: Scene['each'] = (shape, draw) =>
      randomSource([count, ...shape], 'float32', () =>
        Float32Array.from(Array.from({length: count}, draw).flat()),
      );
    const within: Scene['within'] = (factor, low) =>
      Array.isArray(factor)
        ? this.noise.between(factor[0], factor[1])
        : this.noise.between(low ?? -factor, factor);
    return fromChannelsLast(apply(images, defaults, {count, height, width, each, within}), this.dataFormat);
  }
}

type ArgsOfKind<Name extends Kind> = Partial<(typeof EFFECTS)[Name]['defaults']> &
  Omit<ArgsFor<typeof AugmentationOptions>, 'kind'>;

function augmenting<Name extends Kind>(kind: Name): (args?: ArgsOfKind<Name>) => Augmentation {
  return (args) => {
    const layer = new Augmentation({name: `${toSnakeCase(kind)}_${numbered(kind)}`, ...args, kind});
    blaming(layer.name, () => layer.checkedEffect());
    return layer;
  };
}

/** In training, mirrors half of the images. */
export const randomFlip = augmenting('RandomFlip');
/** In training, turns images by up to `factor` of a full turn. */
export const randomRotation = augmenting('RandomRotation');
/** In training, zooms images out or in. */
export const randomZoom = augmenting('RandomZoom');
/** In training, shifts images by a share of their size. */
export const randomTranslation = augmenting('RandomTranslation');
/** In training, slants images. */
export const randomShear = augmenting('RandomShear');
/** In training, adds a share of `valueRange`, by default 0 to 255, to images. */
export const randomBrightness = augmenting('RandomBrightness');
/** In training, scales each channel about its mean. */
export const randomContrast = augmenting('RandomContrast');
/** In training, changes the saturation. A factor of 0.5 leaves it as it is. */
export const randomSaturation = augmenting('RandomSaturation');
/** In training, turns the hue. */
export const randomHue = augmenting('RandomHue');
/** In training, changes brightness, contrast, saturation and hue. */
export const randomColorJitter = augmenting('RandomColorJitter');
/** In training, mixes images with their gray. */
export const randomColorDegeneration = augmenting('RandomColorDegeneration');
/** In training, makes a share of the images gray. */
export const randomGrayscale = augmenting('RandomGrayscale');
/** In training, inverts some images. */
export const randomInvert = augmenting('RandomInvert');
/** In training, blurs or sharpens. A factor of 0.5 changes nothing. */
export const randomSharpness = augmenting('RandomSharpness');
/** In training, fills a box of some images with noise or with `fillValue`. */
export const randomErasing = augmenting('RandomErasing');
