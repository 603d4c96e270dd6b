// A small GPT from plain ops. gpt.py is the same model, with the same first weights and tokens.
const [LAYERS, WIDTH, HEADS, CONTEXT, BATCH, VOCABULARY] = [4, 128, 4, 128, 8, 256];

/** Gives a function that takes one step of Adam and gives the loss before it. */
export function prepareGpt(tf) {
  let made = 0;
  const weight = (...shape) => {
    const seed = ++made;
    const values = Float32Array.from(
      {length: shape[0] * shape[1]},
      (_, at) => 0.05 * Math.sin(seed + 0.37 * at * at),
    );
    return tf.variable(tf.tensor(values, shape));
  };
  const dense = (from, to) => {
    const [kernel, bias] = [weight(from, to), tf.variable(tf.zeros([to]))];
    return (x) => tf.add(tf.matMul(x.reshape([-1, from]), kernel), bias).reshape([BATCH, CONTEXT, to]);
  };
  const layerNorm = () => {
    const [scale, shift] = [tf.variable(tf.ones([WIDTH])), tf.variable(tf.zeros([WIDTH]))];
    return (x) => {
      const {mean, variance} = tf.moments(x, -1, true);
      return x.sub(mean).mul(variance.add(1e-5).rsqrt()).mul(scale).add(shift);
    };
  };
  const gelu = (x) => x.mul(0.5).mul(x.add(x.square().mul(x).mul(0.044715)).mul(0.7978846).tanh().add(1));
  const mask = tf.tidy(() => tf.sub(1, tf.linalg.bandPart(tf.ones([CONTEXT, CONTEXT]), -1, 0)).mul(-1e9));
  const block = () => {
    const [first, second] = [layerNorm(), layerNorm()];
    const [mix, merge] = [dense(WIDTH, 3 * WIDTH), dense(WIDTH, WIDTH)];
    const [up, down] = [dense(WIDTH, 4 * WIDTH), dense(4 * WIDTH, WIDTH)];
    return (x) => {
      const [q, k, v] = tf
        .split(mix(first(x)), 3, 2)
        .map((part) => part.reshape([BATCH, CONTEXT, HEADS, -1]).transpose([0, 2, 1, 3]));
      const scores = tf
        .matMul(q, k, false, true)
        .mul((WIDTH / HEADS) ** -0.5)
        .add(mask);
      const y = x.add(merge(tf.matMul(tf.softmax(scores), v).transpose([0, 2, 1, 3])));
      return y.add(down(gelu(up(second(y)))));
    };
  };
  const [words, places] = [weight(VOCABULARY, WIDTH), weight(CONTEXT, WIDTH)];
  const layers = [...Array.from({length: LAYERS}, block), layerNorm(), dense(WIDTH, VOCABULARY)];
  const optimizer = tf.train.adam(1e-3);
  const step = tf.jit((tokens, targets) =>
    optimizer.minimize(() => {
      const logits = layers.reduce((x, layer) => layer(x), tf.gather(words, tokens).add(places));
      return tf.logSoftmax(logits).mul(tf.oneHot(targets, VOCABULARY)).sum(-1).mean().neg();
    }, true),
  );
  const text = (start) =>
    tf.tensor(
      Int32Array.from({length: BATCH * CONTEXT}, (_, at) => ((at + start) ** 2 % 1009) % VOCABULARY),
      [BATCH, CONTEXT],
    );
  const [tokens, targets] = [text(0), text(1)];
  return () => tf.tidy(() => step(tokens, targets).dataSync()[0]);
}
