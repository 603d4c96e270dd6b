// `npm run playground:build [-- folder]`: writes the playground as static files.
import {mkdirSync, writeFileSync} from 'node:fs';
import {dirname, join} from 'node:path';
import {fileURLToPath} from 'node:url';
import {makeSite} from './site.mjs';

const folder = process.argv[2] ?? fileURLToPath(new URL('dist', import.meta.url));
for (const [name, contents] of Object.entries(await makeSite({canBundle: false}))) {
  mkdirSync(dirname(join(folder, name)), {recursive: true});
  writeFileSync(join(folder, name), contents);
}
console.log(`The playground is in ${folder}.`);
