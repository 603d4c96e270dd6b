// The small models as ONNX Runtime's optimizer saves them, with its fused ops.
import {mkdtempSync, rmSync} from 'node:fs';
import {tmpdir} from 'node:os';
import {join} from 'node:path';
import * as tf from 'tenonjs';
import {afterAll, expect, test} from 'vitest';
import {requirePeer} from '../../peers/index.mjs';
import {disagreement, drawFeed, SMALL} from './onnx/catalogue.mjs';
import {runInPeer} from './onnx/peer.js';
import {runEveryWay} from './onnx/running.js';

const folder = mkdtempSync(join(tmpdir(), 'tenon-optimized-'));
afterAll(() => rmSync(folder, {recursive: true}));

test.each(['bert', 'bert-int8', 'llama-q4', 'mobilenet', 'mobilenet-qdq', 'vit'])(
  '%s agrees once it is optimized',
  async (name) => {
    const entry = SMALL.find((each) => each.name === name);
    const path = join(folder, `${name}.onnx`);
    // Without this, the peer's sums of bytes saturate on a processor that has no VNNI.
    const extra = {session: {x64quantprecision: '1'}};
    const options = {graphOptimizationLevel: 'extended', optimizedModelFilePath: path, extra};
    await (await requirePeer('onnxruntime-node').InferenceSession.create(entry.path, options)).release();
    const model = await tf.loadGraphModel(path);
    expect(model.executor.context.ops.join()).toContain('com.microsoft');
    model.dispose();
    const feed = drawFeed(entry.feeds[0]);
    const expected = await runInPeer(path, feed);
    for (const outputs of await runEveryWay(path, feed))
      expect(disagreement(entry, outputs, expected)).toBeUndefined();
  },
);
