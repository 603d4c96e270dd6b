// Generates text from a decoder in a process of its own: `generate.mjs <peer|tenon> <file> <threads>`. It prints JSON.
import {requirePeer} from '../../peers/index.mjs';

const TOKENS = 64;

const [runtime, file, threads] = process.argv.slice(2);
const {InferenceSession, Tensor} =
  runtime === 'peer' ? requirePeer('onnxruntime-node') : await import('tenonjs/onnxruntime');
const start = performance.now();
const session = await InferenceSession.create(file, {intraOpNumThreads: Number(threads)});
const loadMs = performance.now() - start;
const longs = (values) => new Tensor('int64', BigInt64Array.from(values, BigInt), [1, values.length]);

/** Takes the likeliest token each time, after a prompt of 8 and a cache that already has `cached` places. */
async function generate(cached) {
  const past = {};
  for (const {name, shape} of session.inputMetadata.filter(({name}) => name.startsWith('past')))
    past[name] = new Tensor('float32', new Float32Array(shape[1] * cached * shape[3]), [
      1,
      shape[1],
      cached,
      shape[3],
    ]);
  const tokens = [];
  const begun = performance.now();
  for (
    let [ids, length] = [[5, 6, 7, 8, 9, 10, 11, 12], cached];
    tokens.length < TOKENS;
    ids = tokens.slice(-1)
  ) {
    const outputs = await session.run({
      input_ids: longs(ids),
      position_ids: longs(ids.map(() => length++)),
      attention_mask: longs(new Array(length).fill(1)),
      ...past,
    });
    const logits = outputs.logits.data.subarray(-outputs.logits.dims[2]);
    let best = 0;
    for (let token = 1; token < logits.length; token++) if (logits[token] > logits[best]) best = token;
    tokens.push(best);
    for (const name in past) past[name] = outputs[name.replace('past_key_values', 'present')];
  }
  return {tokens, perSecond: (1000 * TOKENS) / (performance.now() - begun)};
}

const first = await generate(0);
const peakBytes = 1024 * process.resourceUsage().maxRSS;
console.log(
  JSON.stringify({loadMs, peakBytes, runs: [first, await generate(0), await generate(8 + TOKENS)]}),
);
process.exit();
