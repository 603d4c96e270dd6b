// Prints a hash of the wasm modules that each model generates, interpreted and then compiled. A change that should
// not touch generated code leaves the output the same. It reads dist/, of this package or of the one that it is given:
//   node [--experimental-wasm-relaxed-simd] test/models/module-hashes.mjs [package folder]
import {createHash} from 'node:crypto';
import {createRequire} from 'node:module';
import {resolve} from 'node:path';
import {MODELS, outputsOf, photoInputs} from './catalogue.mjs';

let modules = [];
WebAssembly.Module = new Proxy(WebAssembly.Module, {
  construct(Module, [bytes]) {
    modules.push(bytes);
    return new Module(bytes);
  },
});

const tf = createRequire(process.argv[2] ? resolve(process.argv[2], 'package.json') : import.meta.url)(
  'tenonjs',
);
await tf.setBackend('wasm');
tf.setThreadsCount(1);
tf.env().set('COMPILE_AFTER_RUNS', 0);

for (const entry of MODELS) {
  const model = await tf.loadGraphModel(entry.path);
  const inputs = photoInputs(tf, entry);
  for (const isCompiled of [false, true]) {
    modules = [];
    tf.env().set('COMPILE', isCompiled);
    await outputsOf(model, inputs);
    const hash = modules.reduce((sum, bytes) => sum.update(bytes), createHash('sha256')).digest('hex');
    console.log(entry.name, isCompiled ? 'compiled' : 'interpreted', modules.length, hash.slice(0, 16));
  }
  model.dispose();
  tf.dispose(inputs);
}
