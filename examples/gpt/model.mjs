// A small GPT over characters: the model that trains, and a sampler that runs its weights one step at a time.
import * as tf from 'tenonjs';

export const [CONTEXT, WIDTH, HEADS, BLOCKS] = [64, 64, 4, 2];
const EPSILON = 1e-5;

export function makeModel(letters) {
  const [tokens, places] = [0, 1].map(() => tf.input({shape: [CONTEXT], dtype: 'int32'}));
  const embed = (name, inputDim, x) => tf.layers.embedding({name, inputDim, outputDim: WIDTH}).apply(x);
  const norm = (name, x) => tf.layers.layerNormalization({name, epsilon: EPSILON}).apply(x);
  const add = (...parts) => tf.layers.add().apply(parts);
  let x = add(embed('tokens', letters, tokens), embed('places', CONTEXT, places));
  for (let block = 0; block < BLOCKS; block++) {
    const seen = norm(`before_attention${block}`, x);
    const attention = tf.layers.multiHeadAttention({
      name: `attention${block}`,
      numHeads: HEADS,
      keyDim: WIDTH / HEADS,
    });
    x = add(x, attention.apply([seen, seen], {useCausalMask: true}));
    const wide = tf.layers
      .dense({name: `up${block}`, units: 4 * WIDTH, activation: 'gelu'})
      .apply(norm(`before_up${block}`, x));
    x = add(x, tf.layers.dense({name: `down${block}`, units: WIDTH}).apply(wide));
  }
  return tf.model({
    inputs: [tokens, places],
    outputs: tf.layers.dense({name: 'scores', units: letters}).apply(norm('last', x)),
  });
}

/** Gives a function from the next token to the scores of the one after it. It keeps each block's keys and values. */
export function makeStepper(model) {
  const weightsOf = (name) => model.getLayer(name).getWeights();
  const norm = (name, x) => tf.layerNorm(x, ...weightsOf(name), EPSILON);
  const project = (x, kernel, bias) => tf.matMul(x, kernel.reshape([x.size, -1])).add(bias.flatten());
  let cache = [];

  const step = (token) => {
    const place = cache[0]?.keys.shape[1] ?? 0;
    let x = weightsOf('tokens')[0]
      .gather([token])
      .add(weightsOf('places')[0].gather([place]));
    const grown = [];
    for (let block = 0; block < BLOCKS; block++) {
      const [seen, weights] = [norm(`before_attention${block}`, x), weightsOf(`attention${block}`)];
      const [query, key, value] = [0, 2, 4].map((at) =>
        project(seen, weights[at], weights[at + 1]).reshape([HEADS, 1, -1]),
      );
      const [keys, values] =
        place > 0 ? [cache[block].keys.concat(key, 1), cache[block].values.concat(value, 1)] : [key, value];
      grown.push({keys, values});
      x = x.add(project(tf.attention(query, keys, values).reshape([1, -1]), weights[6], weights[7]));
      const wide = tf.gelu(project(norm(`before_up${block}`, x), ...weightsOf(`up${block}`)));
      x = x.add(project(wide, ...weightsOf(`down${block}`)));
    }
    return {grown, scores: project(norm('last', x), ...weightsOf('scores'))};
  };

  const recent = [];
  const advance = (token) => {
    const {grown, scores} = tf.tidy(() => step(token));
    tf.dispose(cache);
    cache = grown;
    return scores;
  };
  return (token) => {
    // Places are learnt, so a full cache starts again from its later half.
    if (recent.length === CONTEXT) {
      tf.dispose(cache.splice(0));
      recent.splice(0, CONTEXT / 2);
      for (const earlier of recent) advance(earlier).dispose();
    }
    recent.push(token);
    return advance(token);
  };
}
