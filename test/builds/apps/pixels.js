import * as tf from 'tenonjs/node';

/** Goes through each codec, whose packages are loaded only then. */
export async function roundTrips() {
  const image = tf.fill([8, 8, 3], 128, 'int32');
  const files = [await tf.node.encodePng(image), await tf.node.encodeJpeg(image)];
  return [tf.getBackend(), ...files.map((file) => tf.node.decodeImage(file).mean().arraySync())];
}
