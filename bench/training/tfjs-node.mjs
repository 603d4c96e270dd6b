// Trains the CNN of models.mjs in tfjs-node. For each line read, it runs an epoch and prints the milliseconds.
import {createRequire} from 'node:module';
import {createInterface} from 'node:readline';
import {MODELS, prepare} from './models.mjs';

const [path, examples] = process.argv.slice(2);
const tf = createRequire(import.meta.url)(path);
const {epoch} = prepare(tf, {...MODELS.find(({name}) => name === 'CNN'), examples: Number(examples)});
createInterface(process.stdin).on('line', async () => {
  const start = performance.now();
  await epoch();
  console.log(performance.now() - start);
});
