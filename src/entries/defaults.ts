// Registers the flags that programs written for TensorFlow.js read and set, and the optimizers' classes.
import {registerDebugFlag} from '../core/debugging.js';
import {env, type FlagValue} from '../core/flags.js';
import {registerClass, type Serializable, type SerializableConstructor} from '../core/serializable.js';
import {isBrowser} from '../compat/util/device.js';
import * as optimizers from '../train/classes.js';
import {registerLegacyFlags} from './legacy/flags.js';

const agent = (): string => globalThis.navigator?.userAgent ?? '';

const defaults: Record<string, () => FlagValue> = {
  IS_BROWSER: isBrowser,
  IS_NODE: () => globalThis.process?.versions?.node !== undefined,
  IS_CHROME: () => /Chrome/.test(agent()) && /Google Inc/.test(navigator.vendor),
  IS_SAFARI: () => /Safari/.test(agent()) && /Apple/.test(navigator.vendor),
  IS_TEST: () => false,
  PROD: () => false,
  DEPRECATION_WARNINGS_ENABLED: () => true,
  CHECK_COMPUTATION_FOR_ERRORS: () => true,
  // These four change nothing here. They exist because setting an unknown flag is an error.
  TENSORLIKE_CHECK_SHAPE_CONSISTENCY: () => env().getBool('DEBUG'),
  WRAP_TO_IMAGEBITMAP: () => false,
  CANVAS2D_WILL_READ_FREQUENTLY_FOR_GPU: () => false,
  USE_SETTIMEOUTCUSTOM: () => false,
};

for (const [name, evaluate] of Object.entries(defaults)) env().registerFlag(name, evaluate);
registerDebugFlag();
registerLegacyFlags();
for (const optimizer of Object.values(optimizers))
  registerClass(optimizer as SerializableConstructor<Serializable>);
