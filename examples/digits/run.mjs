// Trains and saves the model, bundles it with recognize.js, and runs the bundle: node run.mjs [folder] [epochs]
import {execFileSync} from 'node:child_process';
import {join, resolve} from 'node:path';
import {fileURLToPath, pathToFileURL} from 'node:url';
import {io} from 'tenonjs/node';
import {digits} from './digits.mjs';

const beside = (name) => fileURLToPath(new URL(name, import.meta.url));
const node = (...args) => execFileSync(process.execPath, args, {stdio: 'inherit'});
const [folder = beside('../../.cache/digits'), ...epochs] = process.argv.slice(2);
const [model, bundle] = ['model.json', 'recognize.mjs'].map((name) => resolve(join(folder, name)));

node(beside('train.mjs'), folder, ...epochs);
node(
  beside('../../dist/node/cli.cjs'),
  'bundle',
  '--model',
  model,
  '--entry',
  beside('recognize.js'),
  '--backend',
  'wasm',
  '--out',
  bundle,
);

// The bundle is for pages, which give it the model's URL. It has no file system, so here it gets a handler.
const {loadRecognizer} = await import(pathToFileURL(bundle));
const recognize = await loadRecognizer(io.fileSystem(model));
const {heldOut} = digits();
const right = heldOut.filter(({pixels, digit}) => recognize(pixels) === digit).length;
console.log(`The bundle reads ${right} of ${heldOut.length} digits right.`);
