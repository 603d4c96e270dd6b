// How tests and benchmarks reach the packages of this folder.
import {createRequire} from 'node:module';
import {fileURLToPath} from 'node:url';

/** Loads a peer, such as `requirePeer('@tensorflow/tfjs')`. */
export const requirePeer = createRequire(import.meta.url);

/** The path of a file in a peer's package, such as `peerPath('@vladmandic/face-api/demo/sample2.jpg')`. */
export function peerPath(path) {
  return fileURLToPath(new URL(`node_modules/${path}`, import.meta.url));
}

/** TensorFlow.js, quiet, on its `cpu` or `wasm` backend. */
export async function loadTfjs(backend = 'cpu') {
  const tfjs = requirePeer('@tensorflow/tfjs');
  tfjs.env().set('PROD', true);
  if (backend === 'wasm') requirePeer('@tensorflow/tfjs-backend-wasm');
  if (!(await tfjs.setBackend(backend)))
    throw new Error(`TensorFlow.js cannot start its ${backend} backend.`);
  return tfjs;
}
