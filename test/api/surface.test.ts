import {readFileSync} from 'node:fs';
import * as tf from 'tenonjs';
import {expect, it} from 'vitest';
import {requirePeer} from '../../peers/index.mjs';
import {missingNames} from '../upstream/surface.mjs';

const core = requirePeer('@tensorflow/tfjs-core');
const kernelNames = Object.keys(core).filter((name) => core[name] === name);

it('offers every public name of @tensorflow/tfjs', () => {
  const {missing, wanted} = missingNames({...tf});
  expect(wanted).toBeGreaterThan(1000);
  expect(missing).toEqual([]);
});

it.each(['cpu', 'wasm'])('has all 180 kernels of TensorFlow.js on %s', (backend) => {
  expect(kernelNames).toHaveLength(180);
  expect(kernelNames.filter((name) => tf[name] !== name || !tf.getKernel(name, backend))).toEqual([]);
});

it('reports the level of the API, and its own version', () => {
  const {version} = JSON.parse(readFileSync(new URL('../../package.json', import.meta.url), 'utf8'));
  expect(tf.version).toEqual({...requirePeer('@tensorflow/tfjs').version, tenon: version});
});
