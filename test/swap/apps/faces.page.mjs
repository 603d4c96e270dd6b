// A page that knows nothing of Tenon.
import * as faceapi from '../../../peers/node_modules/@vladmandic/face-api/dist/face-api.esm-nobundle.js';
import {prepareFaces} from './face-pipeline.mjs';

globalThis.findFaces = async () => {
  faceapi.tf.setWasmPaths('/wasm/');
  const find = await prepareFaces(faceapi, (net) => net.loadFromUri('/face-api/model'), 'tinyFaceDetector');
  return {
    isTenon: 'jit' in faceapi.tf,
    faces: await find(await faceapi.fetchImage('/face-api/demo/sample2.jpg')),
  };
};
