import {execFileSync} from 'node:child_process';
import {expect, test} from 'vitest';
import {ensureBuilt, ROOT} from '../support/built.js';

test("a namespace's members are plain properties, which is what spies need", () => {
  ensureBuilt();
  const program = `
    const tf = require('tenonjs/node');
    const {mock} = require('node:test');
    const spaces = ['io', 'util', 'image', 'browser', 'layers', 'train', 'data', 'metrics', 'node'];
    const closed = spaces.flatMap((space) =>
      Object.entries(Object.getOwnPropertyDescriptors(tf[space]))
        .filter(([, {enumerable, writable, configurable}]) => enumerable && !(writable && configurable))
        .map(([name]) => space + '.' + name));
    mock.method(tf.image, 'resizeBilinear', () => 'spied');
    console.log(JSON.stringify([closed, require('tenonjs').image.resizeBilinear()]));`;
  const output = execFileSync(process.execPath, ['-e', program], {cwd: ROOT, encoding: 'utf8'});
  expect(JSON.parse(output.split('\n')[0])).toEqual([[], 'spied']);
});
