// Writes metadata/ and docs/supported-ops.md from the source. With --check it fails if one is stale instead.
import {existsSync, mkdirSync, readFileSync, writeFileSync} from 'node:fs';
import {dirname, join} from 'node:path';
import {root} from './build/entries.mjs';
import {readSources} from './metadata/sources.mjs';
import {makePage, makeTables} from './metadata/tables.mjs';

/** JSON with one line for each key. */
function toLines(table) {
  const lines = Object.entries(table).map(
    ([key, list]) => `  "${key}": ${JSON.stringify(list).replaceAll(',', ', ')}`,
  );
  return `{\n${lines.join(',\n')}\n}\n`;
}

const sources = await readSources();
const tables = makeTables(sources);
const files = {
  ...Object.fromEntries(
    Object.entries(tables).map(([name, table]) => [`metadata/${name}.json`, toLines(table)]),
  ),
  'docs/supported-ops.md': makePage(sources, tables),
};

for (const [name, text] of Object.entries(files)) {
  const path = join(root, name);
  if (existsSync(path) && readFileSync(path, 'utf8') === text) continue;
  if (process.argv.includes('--check')) {
    console.error(`${name} is stale: run node scripts/metadata.mjs.`);
    process.exitCode = 1;
  } else {
    mkdirSync(dirname(path), {recursive: true});
    writeFileSync(path, text);
  }
}
