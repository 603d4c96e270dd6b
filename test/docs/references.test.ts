import {existsSync, readFileSync} from 'node:fs';
import {dirname, join} from 'node:path';
import {describe, expect, it} from 'vitest';
import {ROOT} from '../support/built.js';
import {blocksIn, PAGES} from './pages.js';

function anchorsOf(path: string) {
  const headings = [...readFileSync(path, 'utf8').matchAll(/^#+ (.*)$/gm)];
  return headings.map(([, title]) =>
    title
      .toLowerCase()
      .replace(/[^\w -]/g, '')
      .replaceAll(' ', '-'),
  );
}

describe('the manual', () => {
  it.each(PAGES)('has no broken link in $path', ({path, text}) => {
    const links = [...text.matchAll(/\]\((?!https?:)([^)\s]+)\)/g)].map(([, link]) => link);
    const broken = links.filter((link) => {
      const [file, anchor] = link.split('#');
      const target = join(ROOT, file ? join(dirname(path), file) : path);
      return !existsSync(target) || (anchor && !anchorsOf(target).includes(anchor));
    });
    expect(broken).toEqual([]);
  });

  it.each(blocksIn('ts').filter(({code}) => /^\/\/ (src|test)\//.test(code)))(
    'quotes the source as it is at $name',
    ({code}) => {
      const [label, ...lines] = code.split('\n');
      expect(readFileSync(join(ROOT, label.slice(3)), 'utf8')).toContain(lines.join('\n'));
    },
  );
});
