// `npm run bench [-- table... options...]`: builds Tenon and runs each table, or those named, in its own process.
import {execFileSync, spawnSync} from 'node:child_process';
import {readdirSync} from 'node:fs';
import {fileURLToPath} from 'node:url';

const path = (name) => fileURLToPath(new URL(name, import.meta.url));
const SHARED = ['index', 'timing', 'statistics'];
const tables = readdirSync(path('.'))
  .flatMap((file) => /^([a-z-]+)\.mjs$/.exec(file)?.[1] ?? [])
  .filter((name) => !SHARED.includes(name))
  .sort((a, b) => (b === 'models') - (a === 'models'));

const args = process.argv.slice(2);
const firstOption = [...args, '-'].findIndex((arg) => arg.startsWith('-'));
const named = args.slice(0, firstOption);
const unknown = named.filter((name) => !tables.includes(name));
if (unknown.length > 0) {
  console.error(`There is no table '${unknown[0]}'. The tables are: ${tables.join(', ')}.`);
  process.exit(1);
}

execFileSync(process.execPath, [path('../scripts/build.mjs'), '--fast'], {stdio: 'inherit'});
for (const table of named.length > 0 ? named : tables) {
  const {status} = spawnSync(
    process.execPath,
    [...process.execArgv, path(`${table}.mjs`), ...args.slice(firstOption)],
    {stdio: 'inherit'},
  );
  if (status !== 0) process.exitCode = 1;
}
