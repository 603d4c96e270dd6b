// Uses face-api as its documentation does. It runs in Node.js and in a page.

/** Loads the nets with `load(net)`, and gives a function that finds each face's box, landmarks and descriptor. */
export async function prepareFaces(faceapi, load, detector = 'ssdMobilenetv1') {
  await faceapi.tf.setBackend('wasm');
  for (const name of [detector, 'faceLandmark68Net', 'faceRecognitionNet']) await load(faceapi.nets[name]);
  const options =
    detector === 'ssdMobilenetv1'
      ? new faceapi.SsdMobilenetv1Options()
      : new faceapi.TinyFaceDetectorOptions();
  return async (image) => {
    const faces = await faceapi.detectAllFaces(image, options).withFaceLandmarks().withFaceDescriptors();
    return faces.map(({detection: {score, box}, landmarks, descriptor}) => ({
      score,
      box: [box.x, box.y, box.width, box.height],
      landmarks: landmarks.positions.flatMap(({x, y}) => [x, y]),
      descriptor: [...descriptor],
    }));
  };
}
