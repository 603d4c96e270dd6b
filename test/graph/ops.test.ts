import {readFileSync} from 'node:fs';
import {expect, test, vi} from 'vitest';
import {peerPath} from '../../peers/index.mjs';
import * as executors from '../../src/formats/tensorflow/executors/all.js';
import {describeBackends} from '../support/backends.js';
import {modelOf, OP_CASES} from './op-cases.js';
import {expectOutputs, runEveryWay, runInTfjs} from './running.js';
import {STATEFUL_CASES} from './stateful-cases.js';

test('every TF op that TensorFlow.js supports has an executor', () => {
  const supported = JSON.parse(
    readFileSync(peerPath('@tensorflow/tfjs-converter/metadata/kernel2op.json'), 'utf8'),
  );
  expect(Object.keys(supported).filter((op) => !(op in executors))).toEqual(['Const', 'Placeholder']);
});

test('every executor has a case', () => {
  const tried = JSON.stringify([OP_CASES, STATEFUL_CASES]);
  expect(Object.keys(executors).filter((op) => !tried.includes(`"op":"${op}"`))).toEqual([]);
});

describeBackends('TF ops', () => {
  test.each(OP_CASES)('$op (%#) gives the right values, from weights and from inputs', async (opCase) => {
    const log = vi.spyOn(console, 'log').mockImplementation(() => undefined);
    const fed = modelOf(opCase);
    const expected = opCase.expected ?? (await runInTfjs(fed.artifacts, fed.feeds, fed.fetches));
    for (const {artifacts, feeds, fetches} of [fed, modelOf(opCase, true)]) {
      for (const outputs of await runEveryWay(artifacts, feeds, fetches)) {
        expectOutputs(outputs, opCase.isRandom ? [{...expected[0], values: outputs[0].values}] : expected);
      }
    }
    log.mockRestore();
  });

  test.each(STATEFUL_CASES)('$name', async ({artifacts, feeds, fetches, expected, isBeyondTfjs}) => {
    if (!isBeyondTfjs) expectOutputs(await runInTfjs(artifacts, feeds, fetches), expected);
    for (const outputs of await runEveryWay(artifacts, feeds, fetches)) expectOutputs(outputs, expected);
  });
});
