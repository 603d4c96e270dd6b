import {readFileSync} from 'node:fs';
import {promisify} from 'node:util';
import {runInNewContext} from 'node:vm';
import {expect, test} from 'vitest';
import {requirePeer} from '../../peers/index.mjs';
import {guardFunctions} from '../../scripts/build/guard.mjs';
import {makeWorkspace} from './workspace.js';

const FORMS = [
  (name: string, value: string) => `function ${name}(x) { return ${value}; }`,
  (name: string, value: string) => `const ${name} = function (x) { return ${value}; };`,
  (name: string, value: string) => `var ${name} = (x) => (${value});`,
];
const WRAPS = ['{...x}', '[x]', 'box.kept = x', 'x ? 1 : 2'];
const USES = ['wrap(work(box.input))', 'wrap([box.input].map(work))', 'wrap({later: () => work(box.input)})'];

/** Programs in which `work` is mentioned once, in the argument of the one call of a function above it. */
const PROGRAMS = FORMS.flatMap((outer) =>
  FORMS.flatMap((inner) =>
    WRAPS.flatMap((wrap) =>
      USES.map(
        (use) =>
          `(() => { ${outer('wrap', wrap)} ${inner('work', '{y: box.twice(x)}')} box.result = ${use}; })()`,
      ),
    ),
  ),
);

/** A callback that uses a variable from outside, given to a function that has variables of its own. */
const CALLBACK = `(() => {
  function applied(x, apply) { const [first, ...rest] = x, y = apply([first, 1, ...rest]); return [first, y]; }
  function lifted(work) { return (x, k) => { if (!k) return work(x, k); return applied(x, (y) => work(y, k)); }; }
  box.run = lifted((x, k) => [x, box.twice(k)]);
  box.result = box.run([1, 2], box.input);
})()`;

const {path, write} = makeWorkspace();

/** What each program of a script gives. */
function resultsOf(script: string) {
  const programs = [];
  runInNewContext(script, {programs});
  return programs.map((program) => {
    const box = {input: 21, twice: (x: number) => 2 * x, result: undefined};
    try {
      program(box);
      return JSON.stringify(box.result, (_, value) => (typeof value === 'function' ? value() : value));
    } catch (error) {
      return `${error}`;
    }
  });
}

/** It takes a whole build, since webpack's parser changes code before its minifier sees it. */
async function brokenAfter(programs: string[], prepare: (code: string) => string) {
  const script = programs.map((program) => `programs.push((box) => { ${program}; });`).join('\n');
  const entry = write('programs.js', prepare(script));
  await promisify(requirePeer('webpack'))({mode: 'production', entry, output: {path: path('dist')}});
  const [expected, actual] = [script, readFileSync(path('dist/main.js'), 'utf8')].map(resultsOf);
  return programs.filter((_, at) => actual[at] !== expected[at]);
}

test.each([
  ['an argument', PROGRAMS],
  ['a callback', [CALLBACK]],
])("the build's guard keeps webpack's minifier from breaking %s", async (_, programs) => {
  expect(await brokenAfter(programs, (code) => code), 'the guard may no longer be needed').not.toEqual([]);
  expect(await brokenAfter(programs, guardFunctions)).toEqual([]);
});
