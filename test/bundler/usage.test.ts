import {expect, test} from 'vitest';
import {Usage} from '../../src/bundler/usage.js';

function usesOf(code: string) {
  const usage = new Usage((specifier) => (specifier === 'tf' ? specifier : undefined));
  usage.scan(code);
  return usage.uses.map(({path}) => path.join('.') || 'all').sort();
}

test.each([
  [`import * as t from 'tf'; t.add(); function f(t) { g(t, t.sub); }`, ['add']],
  [`import {image as t} from 'tf'; { let t = 1; g(t); } t.flip();`, ['image.flip']],
  [`import * as t from 'tf'; function f() { var e = t.image; e.a(); } function g(e) { h(e); }`, ['image.a']],
  [`import * as t from 'tf'; function f() { n.b(); } var e = t, {io: n} = e;`, ['io.b']],
  [`import * as t from 'tf'; var e = t.io; var e = e.x; e.y();`, ['io']],
  [`import * as t from 'tf'; let e = t.io; e = other; e.y();`, ['io.y']],
  [`import * as t from 'tf'; export const e = t.io; const n = t.image; export {n};`, ['image', 'io']],
  [`import * as t from 'tf'; f({t});`, ['all']],
  [`import * as t from 'tf'; const {add, ...rest} = t;`, ['all']],
  [`import * as t from 'tf'; other[t];`, ['all']],
  [
    `import t from 'tf'; export {add} from 'tf'; class A extends t.B { x = t?.c; }`,
    ['add', 'default.B', 'default.c'],
  ],
  [`var t = require('tf'); t.add(); require('tf').sub(); return;`, ['add', 'sub']],
  [`const {add} = await import('tf'); add();`, ['add']],
  [`import('tf').then((t) => t.add());`, ['all']],
])('%s', (code, uses) => expect(usesOf(code)).toEqual(uses));
