import {readdirSync, readFileSync} from 'node:fs';
import {join} from 'node:path';
import * as tf from 'tenonjs/node';
import {describe, expect, test} from 'vitest';
import {call, callMany, constant, temporary, withTemporaries} from '../../src/backends/tensorflow/eager.js';
import {download, handleOf, newTensor} from '../../src/backends/tensorflow/handles.js';
import {field} from '../../src/node/saved-model/meta-graphs.js';
import {folderOf} from '../io/sample.js';
import {noLibrary} from '../tensorflow/library.js';

const fileIn = (folder: string) => join(folder, readdirSync(folder)[0]);

/** The step, the tag and the encoded value of each event after the first. */
function eventsIn(folder: string) {
  const file = readFileSync(fileIn(folder));
  const events = [];
  for (let at = 0; at < file.length; at += 16 + file.readUInt32LE(at)) {
    events.push(file.subarray(at + 12, at + 12 + file.readUInt32LE(at)));
  }
  return events.slice(1).map((event) => {
    const value = Buffer.from(field(field(event, 5)[0], 1)[0]);
    return {step: field(event, 2)[0], tag: `${Buffer.from(field(value, 1)[0])}`, value};
  });
}

test('fit writes losses, metrics and weights, with validation apart', async () => {
  const folder = folderOf();
  const model = tf.sequential({
    layers: [tf.layers.dense({name: 'd', units: 1, inputShape: [1], useBias: false})],
  });
  model.compile({optimizer: 'sgd', loss: 'meanSquaredError'});
  const x = tf.tensor([[1], [2]]);
  const callbacks = tf.node.tensorBoard(folder, {updateFreq: 'batch', histogramFreq: 2});
  const {history} = await model.fit(x, x, {
    epochs: 2,
    batchSize: 1,
    validationData: [x, x],
    verbose: 0,
    callbacks,
  });
  expect(eventsIn(join(folder, 'train')).map(({tag, step}) => `${tag} ${step}`)).toEqual([
    ...['batch_loss 1', 'batch_loss 2', 'epoch_loss 1', 'd/kernel 0'],
    ...['batch_loss 3', 'batch_loss 4', 'epoch_loss 2'],
  ]);
  const losses = eventsIn(join(folder, 'val')).map(({value}) => value.readFloatLE(value.length - 4));
  expect(losses).toEqual(history.val_loss.map(Math.fround));
});

test('bad summaries are refused', () => {
  const writer = tf.node.summaryFileWriter(folderOf());
  expect(() => writer.scalar('a', tf.zeros([2]) as any, 1)).toThrow("'a' must be one number");
  expect(() => writer.scalar('a', 1, 0.5)).toThrow("step of the summary 'a'");
  expect(() => tf.node.tensorBoard('logs', {updateFreq: 'often' as any})).toThrow('updateFreq');
});

describe.skipIf(noLibrary)("TensorFlow's own code", () => {
  const text = (value: string) => temporary(handleOf(newTensor([Buffer.from(value)], [], 'string')));

  test('writes the same record for a scalar, but for the time', () => {
    const [ours, theirs] = [folderOf(), folderOf()];
    tf.node.summaryFileWriter(ours).scalar('lóss', 0.25, 300);
    withTemporaries(() => {
      const writer = call('SummaryWriter', [], {shared_name: theirs});
      callMany(
        'CreateSummaryFileWriter',
        [writer, text(theirs), constant(0), constant(0), text('.v2')],
        {},
        0,
      );
      const step = call('Cast', [constant(300)], {DstT: {type: 9}});
      callMany('WriteScalarSummary', [writer, step, text('lóss'), constant(0.25, 'float32')], {}, 0);
      callMany('CloseSummaryWriter', [writer], {}, 0);
    });
    expect(eventsIn(ours)).toEqual(eventsIn(theirs));
    // A record starts with its length and the checksum of that.
    const [a, b] = [ours, theirs].map((folder) => readFileSync(fileIn(folder)));
    const header = (file: Buffer) => file.subarray(16 + file.readUInt32LE()).subarray(0, 12);
    expect(header(a)).toEqual(header(b));
  });

  test('gives the same statistics for a histogram', () => {
    const folder = folderOf();
    tf.node.summaryFileWriter(folder).histogram('h', tf.tensor([1, 2, NaN, 2, 5]), 0, 2);
    const [summary] = withTemporaries(() =>
      download(call('HistogramSummary', [text('h'), constant([1, 2, 2, 5], 'float32')]), 'string'),
    );
    const [ours, theirs] = [eventsIn(folder)[0].value, field(summary as Uint8Array, 1)[0]].map(
      (value) => field(value, 5)[0],
    );
    // The least, the most, the count, the sum and the sum of squares take nine bytes each.
    expect([...ours.subarray(0, 45)]).toEqual([...theirs.subarray(0, 45)]);
    const doubles = (number: number) => [...new Float64Array(Uint8Array.from(field(ours, number)[0]).buffer)];
    expect([doubles(6), doubles(7)]).toEqual([
      [3, 5],
      [3, 1],
    ]);
  });
});
