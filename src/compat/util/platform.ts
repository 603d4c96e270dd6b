// The members of `tf.util` that go through the platform or its timers.
import {env} from '../../core/flags.js';

/** Milliseconds from a fixed moment, with a fraction. */
export function now(): number {
  return env().platform.now();
}

/** The platform's `fetch`. */
export function fetch(path: string, requestInits?: RequestInit): Promise<Response> {
  return env().platform.fetch(path, requestInits);
}

/** Text as bytes. */
export function encodeString(s: string, encoding?: string): Uint8Array {
  return env().platform.encode(s, encoding || 'utf-8');
}

/** Bytes as text. */
export function decodeString(bytes: Uint8Array, encoding?: string): string {
  return env().platform.decode(bytes, encoding || 'utf-8');
}

/** Resolves once `checkFn` holds, and rejects with no reason after `maxCounter` tries. `delayFn` gives each wait in milliseconds. */
export async function repeatedTry(
  checkFn: () => boolean,
  delayFn: (counter: number) => number = () => 0,
  maxCounter = Infinity,
  scheduleFn?: (functionRef: () => void, delay: number) => void,
): Promise<void> {
  for (let tries = 1; !checkFn(); tries++) {
    const delay = delayFn(tries);
    if (tries >= (maxCounter ?? Infinity)) return Promise.reject();
    await new Promise<void>((resolve) => (scheduleFn ?? setTimeout)(resolve, delay));
  }
}
