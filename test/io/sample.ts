import {mkdirSync, mkdtempSync, rmSync, writeFileSync} from 'node:fs';
import {tmpdir} from 'node:os';
import {dirname, join} from 'node:path';
import {onTestFinished} from 'vitest';

export type Files = Record<string, string | Buffer>;

export const VALUES = {a: [1, 2, 3], b: [4, 5, 6, 7, 8, 9, 10]};

/** A model of two weights in three shards. */
export function sampleFiles(paths = ['1.bin', '2.bin', '3.bin'], shapeOfB = [7]): Files {
  const bytes = Buffer.from(Float32Array.from([...VALUES.a, ...VALUES.b]).buffer);
  const weights = [
    {name: 'a', shape: [3], dtype: 'float32'},
    {name: 'b', shape: shapeOfB, dtype: 'float32'},
  ];
  return {
    'model.json': JSON.stringify({modelTopology: {}, weightsManifest: [{paths, weights}]}, null, 1),
    ...Object.fromEntries(paths.map((path, index) => [path, bytes.subarray(16 * index, 16 * index + 16)])),
  };
}

/** A new folder with these files, which is removed after the test. `../` leads to a folder that is too. */
export function folderOf(files: Files = {}): string {
  const outer = mkdtempSync(join(tmpdir(), 'tenon-'));
  onTestFinished(() => rmSync(outer, {recursive: true}));
  const folder = join(outer, 'my net');
  mkdirSync(folder);
  for (const [name, contents] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), {recursive: true});
    if (contents !== undefined) writeFileSync(join(folder, name), contents);
  }
  return folder;
}
