import {readdirSync, readFileSync} from 'node:fs';
import {join} from 'node:path';
import {ROOT} from '../support/built.js';

/** The manual's pages, by their paths from the root. */
export const PAGES = [
  'README.md',
  'CONTRIBUTING.md',
  'examples/README.md',
  ...readdirSync(join(ROOT, 'docs')).map((name) => `docs/${name}`),
]
  .filter((path) => path.endsWith('.md'))
  .map((path) => ({path, text: readFileSync(join(ROOT, path), 'utf8')}));

/** The blocks of code in one language, on all pages. */
export function blocksIn(language: string) {
  const fence = new RegExp(`^( *)\`\`\`${language}\\n(.*?)^\\1\`\`\`$`, 'gms');
  return PAGES.flatMap(({path, text}) =>
    [...text.matchAll(fence)].map(({1: indent, 2: code, index}) => ({
      name: `${path}:${text.slice(0, index).split('\n').length}`,
      code: code.replaceAll(new RegExp(`^${indent}`, 'gm'), ''),
    })),
  );
}

/** The code of each `@example` in the source. */
export function sourceExamples() {
  return readdirSync(join(ROOT, 'src'), {recursive: true, encoding: 'utf8'})
    .filter((path) => path.endsWith('.ts'))
    .flatMap((path) => [...readFileSync(join(ROOT, 'src', path), 'utf8').matchAll(/@example\n(.*?)\*\//gs)])
    .map(([, code]) => code.replace(/^ *\* ?/gm, ''));
}
