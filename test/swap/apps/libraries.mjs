// A program that knows nothing of Tenon. It runs three libraries on photos and prints their results as JSON.
import {peerPath, requirePeer} from '../../../peers/index.mjs';
import {serve} from '../../browser/harness/server.mjs';
import {prepareFaces} from './face-pipeline.mjs';
import {readPhoto} from './photos.mjs';

const faceapi = requirePeer('@vladmandic/face-api/dist/face-api.node-wasm.js');
const {Human} = requirePeer(peerPath('@vladmandic/human/dist/human.node-wasm.js'));
const knn = requirePeer('@tensorflow-models/knn-classifier');
const tf = requirePeer('@tensorflow/tfjs');

const findFaces = await prepareFaces(faceapi, (net) =>
  net.loadFromDisk(peerPath('@vladmandic/face-api/model')),
);
const photo = readPhoto(tf, 2);
const faces = await findFaces(photo);

/** Tells the photo's left and right halves apart, by their colours. */
async function classify() {
  const classifier = knn.create();
  const patch = (top, left) =>
    tf.tidy(() =>
      tf.image.cropAndResize(photo.toFloat().expandDims(), [[top, left, top + 0.3, left + 0.3]], [0], [8, 8]),
    );
  for (const top of [0, 0.2, 0.4, 0.6])
    for (const left of [0, 0.2, 0.45, 0.65])
      classifier.addExample(patch(top, left), left < 0.35 ? 'left' : 'right');
  const predictions = [];
  for (const left of [0.05, 0.3, 0.6]) predictions.push(await classifier.predictClass(patch(0.25, left), 5));
  return predictions;
}

async function analyse() {
  const server = await serve({folders: {'/': peerPath('@vladmandic/human/models')}});
  const human = new Human({
    backend: 'wasm',
    wasmPath: peerPath('@tensorflow/tfjs-backend-wasm/dist/'),
    modelBasePath: `${server.url}/`,
    cacheSensitivity: 0,
    face: {detector: {maxDetected: 2, rotation: true}},
    hand: {enabled: false},
    object: {enabled: true},
  });
  const {face, body, object, error} = await human.detect(photo.toFloat().expandDims()).finally(server.close);
  return {
    error,
    face: face.map(({boxRaw, meshRaw, age, gender, emotion, embedding}) => ({
      boxRaw,
      mesh: meshRaw.flat(),
      age,
      gender,
      emotion: emotion[0].emotion,
      embedding,
    })),
    body: body.map(({keypoints}) => keypoints.flatMap(({positionRaw}) => positionRaw)),
    object: object.map(({label, boxRaw}) => ({label, boxRaw})),
  };
}

const results = {isTenon: 'tenon' in tf.version, faces, knn: await classify(), human: await analyse()};
console.log(`\n${JSON.stringify(results)}`);
