import * as tf from 'tenonjs';

const SIZE = 256;

/** BlazeFace scores 2 boxes in each cell of a 16×16 grid, and 6 in each of an 8×8 one. These are their centres. */
const ANCHORS = [
  [16, 2],
  [8, 6],
].flatMap(([cells, boxes]) =>
  Array.from({length: cells * cells * boxes}, (_, index) => {
    const cell = Math.floor(index / boxes);
    return [((cell % cells) + 0.5) / cells, (Math.floor(cell / cells) + 0.5) / cells];
  }),
);

/** The faces in `[height, width, 3]` pixels, best first. Positions and sizes are shares of the picture. */
export async function findFaces(model, pixels) {
  const [boxes, scores] = tf.tidy(() => {
    const input = tf.sub(tf.div(tf.image.resizeBilinear(pixels, [SIZE, SIZE]), 127.5), 1);
    const outputs = model.predict(tf.expandDims(input)).sort((a, b) => b.shape[1] - a.shape[1]);
    const joined = (width) =>
      tf.reshape(
        tf.concat(
          outputs.filter(({shape}) => shape[2] === width),
          1,
        ),
        [-1, width],
      );
    const [offsets, sizes] = tf.split(tf.div(joined(16), SIZE), [2, 2, 12], 1);
    const corners = tf.sub(tf.add(offsets, ANCHORS), tf.div(sizes, 2));
    return [tf.concat([corners, tf.add(corners, sizes)], 1), tf.sigmoid(tf.squeeze(joined(1)))];
  });
  const chosen = await tf.image.nonMaxSuppressionAsync(boxes, scores, 20, 0.3, 0.5);
  const [indices, allBoxes, allScores] = await Promise.all([chosen.array(), boxes.array(), scores.array()]);
  tf.dispose([chosen, boxes, scores]);
  return indices.map((index) => {
    const [left, top, right, bottom] = allBoxes[index];
    return {left, top, width: right - left, height: bottom - top, score: allScores[index]};
  });
}
