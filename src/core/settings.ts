import {registerDebugFlag} from './debugging.js';
import {env, flag, type Platform} from './flags.js';

/** Sets a flag, also in a bundle that has not registered it. */
function setFlag(name: string, value: boolean): void {
  if (!(name in env().flagRegistry)) env().registerFlag(name, () => !value);
  env().set(name, value);
}

/** Sets the flag `PROD`. No check is dropped, since none costs much. */
export function enableProdMode(): void {
  setFlag('PROD', true);
}

/** Logs each kernel with its time and shapes, and reports NaN and infinities. It is slow. */
export function enableDebugMode(): void {
  registerDebugFlag();
  env().set('DEBUG', true);
}

/** Silences `deprecationWarn`. */
export function disableDeprecationWarnings(): void {
  setFlag('DEPRECATION_WARNINGS_ENABLED', false);
  console.warn('Deprecation warnings are off.');
}

/** Warns of the use of something deprecated. */
export function deprecationWarn(msg: string): void {
  if (flag('DEPRECATION_WARNINGS_ENABLED', true)) {
    console.warn(`${msg} You can disable deprecation warnings with tf.disableDeprecationWarnings().`);
  }
}

/** Replaces how the library fetches, tells the time and encodes text. */
export function setPlatform(platformName: string, platform: Platform): void {
  env().setPlatform(platformName, platform);
}
