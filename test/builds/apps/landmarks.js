// The library's models are not on npm, so this goes only as far as asking for one.
import '@tensorflow/tfjs-backend-webgl';
import {createDetector, SupportedModels} from '@tensorflow-models/face-landmarks-detection';

const models = {detectorModelUrl: '/absent.json', landmarkModelUrl: '/absent.json'};
createDetector(SupportedModels.MediaPipeFaceMesh, {runtime: 'tfjs', ...models}).catch((error) =>
  console.log(error.message),
);
