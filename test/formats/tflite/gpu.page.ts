import * as tf from 'tenonjs';
import {bytesOf, type Case, differencesOf} from './comparing.js';

/** Where the served cases differ from TensorFlow Lite on a backend. */
export async function differencesOn(backend: string, path: string) {
  if (!(await tf.setBackend(backend))) return [`${backend} does not start`];
  const differences = [];
  for (const each of (await (await fetch(path)).json()) as Case[])
    differences.push(
      ...(await differencesOf(each, bytesOf(each), 2).catch((error) => [`${each.name}: ${error}`])),
    );
  return differences;
}
