import {readFileSync} from 'node:fs';
import jpeg from 'jpeg-js';
import {peerPath} from '../../../peers/index.mjs';

/** One of face-api's sample photos, as an int32 tensor of either library. */
export function readPhoto(tf, number) {
  const file = readFileSync(peerPath(`@vladmandic/face-api/demo/sample${number}.jpg`));
  const {data, height, width} = jpeg.decode(file, {useTArray: true, formatAsRGBA: false});
  return tf.tensor3d(data, [height, width, 3], 'int32');
}
