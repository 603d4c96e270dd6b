/** Lengths at which rounding in float32 or in float64 carries the last sample past the edge. */
const RESIZES = [
  [480, 192],
  [480, 224],
  [640, 151],
  [720, 164],
  [224, 112],
  [30, 12],
];

/** The crops of a whole image, as it is and flipped, whose first or last row or column is not the image's. */
export async function lostEdges(tf: any, method: string) {
  const lost: string[] = [];
  for (const [length, cropLength] of RESIZES) {
    for (const isTall of [true, false]) {
      const sized = (count: number) => (isTall ? [count, 1] : [1, count]);
      const crops = tf.tidy(() => {
        const image = tf.range(1, length + 1).reshape([1, ...sized(length), 1]);
        const boxes = tf.tensor([0, 0, 1, 1, 1, 1, 0, 0], [2, 4]);
        return tf.image.cropAndResize(image, boxes, [0, 0], sized(cropLength), method, -1);
      });
      const values = await crops.data().finally(() => crops.dispose());
      const edges = [0, cropLength - 1, cropLength, -1].map((at) => Math.round(values.at(at)));
      if (`${edges}` !== `${[1, length, length, 1]}`)
        lost.push(`${sized(length)} to ${cropLength}: ${edges}`);
    }
  }
  return lost;
}
