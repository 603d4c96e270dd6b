// Unmodified face-api finding each face's box, landmarks and descriptor in a photo, on TensorFlow.js's wasm backend
// and, through `tenonjs/register`, on Tenon's. Options: --only detector, --threads n, --seconds s.
import {setThreadsCount} from 'tenonjs/backend/wasm';
import {peerPath, requirePeer} from '../peers/index.mjs';
import {prepareFaces} from '../test/swap/apps/face-pipeline.mjs';
import {readPhoto} from '../test/swap/apps/photos.mjs';
import {describeMachine, readOptions, startTable, timeInTurn} from './timing.mjs';

const LIBRARY = requirePeer.resolve('@vladmandic/face-api/dist/face-api.node-wasm.js');
const options = readOptions({}, 10);

const onTfjs = requirePeer(LIBRARY);
// Node.js resolves a path anew only once the module that it led to has left the cache.
for (const path in requirePeer.cache) if (/@tensorflow|face-api/.test(path)) delete requirePeer.cache[path];
await import('tenonjs/register');
const onTenon = requirePeer(LIBRARY);
if (onTenon.tf.Tensor === onTfjs.tf.Tensor) throw new Error('Both copies of face-api run on one library.');
setThreadsCount(options.threads);

const print = startTable(`face-api: ${describeMachine(options.threads)}`, [
  'detector',
  'faces',
  'TensorFlow.js ms',
  'Tenon ms',
  'speed-up',
]);
for (const detector of ['ssdMobilenetv1', 'tinyFaceDetector'].filter(options.only)) {
  const actions = [];
  for (const faceapi of [onTfjs, onTenon]) {
    const find = await prepareFaces(
      faceapi,
      (net) => net.loadFromDisk(peerPath('@vladmandic/face-api/model')),
      detector,
    );
    const photo = readPhoto(faceapi.tf, 2);
    actions.push(() => find(photo));
  }
  const [expected, actual] = [await actions[0](), await actions[1]()];
  const distance = ({descriptor}, face) =>
    Math.hypot(...descriptor.map((value, at) => value - actual[face].descriptor[at]));
  if (actual.length !== expected.length || !(Math.max(...expected.map(distance)) < 0.05)) {
    throw new Error(`The libraries find different faces with ${detector}.`);
  }
  const [theirs, ours] = await timeInTurn(actions, options.seconds);
  print([detector, actual.length, theirs.toFixed(0), ours.toFixed(0), `${(theirs / ours).toFixed(2)}×`]);
}
