// Runs in Chromium: one model on onnxruntime-web and on Tenon.
import * as tenon from 'tenonjs/onnxruntime';
import * as sessions from '../onnx/sessions.mjs';

export {time} from '../onnx/sessions.mjs';

export async function load(url, feed, threads) {
  const peer = await import(new URL('/peers/onnxruntime-web/dist/ort.wasm.min.mjs', location.href).href);
  peer.env.wasm.numThreads = threads;
  return sessions.load([peer, tenon], url, feed, threads, 'wasm');
}
