import {execFileSync} from 'node:child_process';
import {readFileSync} from 'node:fs';
import {expect, test} from 'vitest';
import {ensureBuilt, ROOT} from '../support/built.js';

/** Each name with each of its places, as in `tenonjs/core: add`. */
function offersIn(json: string) {
  return Object.entries<string>(JSON.parse(json)).flatMap(([places, names]) =>
    places.split(', ').flatMap((place) => names.split(' ').map((name) => `${place}: ${name}`)),
  );
}

test('every import path, export, type, flag, command and option of the first release is still there', () => {
  ensureBuilt({whole: true});
  const released = offersIn(readFileSync(new URL('fixtures/released.json', import.meta.url), 'utf8'));
  const today = new Set(
    offersIn(
      execFileSync(process.execPath, ['test/package/surface.mjs', '.'], {cwd: ROOT, encoding: 'utf8'}),
    ),
  );
  expect(released).toEqual(
    expect.arrayContaining(['tenonjs/core: image.resizeBilinear', 'flags: COMPILE', 'tenon bundle: --why']),
  );
  expect(released.filter((offer) => !today.has(offer))).toEqual([]);
});
