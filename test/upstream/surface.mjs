// Prints the public names of @tensorflow/tfjs that an implementation lacks, and fails if there are any.
// Usage: node test/upstream/surface.mjs [--impl <package>]
import {realpathSync} from 'node:fs';
import {fileURLToPath} from 'node:url';
import {parseArgs} from 'node:util';
import {requirePeer} from '../../peers/index.mjs';

/** Loads one of Tenon's entries, as built, or a peer. */
export async function load(name) {
  return /^tenonjs\b/.test(name) ? {...(await import(name))} : requirePeer(name);
}

/** Lists a library's names: `add`, `image.resizeBilinear`, `Tensor.prototype.abs`. */
export function publicNames(tf) {
  const names = members(tf, '');
  for (
    let owner = tf.Tensor?.prototype;
    owner && owner !== Object.prototype;
    owner = Object.getPrototypeOf(owner)
  ) {
    for (const [name, {value}] of Object.entries(Object.getOwnPropertyDescriptors(owner))) {
      if (typeof value === 'function' && name !== 'constructor') names.push(`Tensor.prototype.${name}`);
    }
  }
  return new Set(names);
}

/** The insides of TensorFlow.js's own cpu and webgl backends, which no other implementation can offer. */
const INTERNAL =
  /^(shared|gpgpu_util|webgl_util|GPGPUContext|MathBackendCPU|MathBackendWebGL|setWebGLContext)\b/;
const NOT_API = ['default', '__esModule', 'module.exports', 'length', 'name', 'prototype'];

function members(namespace, prefix) {
  return Object.getOwnPropertyNames(namespace)
    .filter((name) => !NOT_API.includes(name) && namespace[name] !== undefined)
    .flatMap((name) => {
      const [path, value] = [prefix + name, namespace[name]];
      // `train` is a class of static methods in TensorFlow.js.
      return path === 'train' || isPlain(value) ? [path, ...members(value, `${path}.`)] : [path];
    });
}

const isPlain = (value) => value !== null && [null, Object.prototype].includes(Object.getPrototypeOf(value));

/** The names of TensorFlow.js that a library lacks, and how many it should have. */
export function missingNames(tf) {
  // The library is listed first, so that nothing TensorFlow.js patches in is credited to it.
  const offered = publicNames(tf);
  const wanted = [...publicNames(requirePeer('@tensorflow/tfjs'))].filter((name) => !INTERNAL.test(name));
  return {missing: wanted.filter((name) => !offered.has(name)).sort(), wanted: wanted.length};
}

if (realpathSync(process.argv[1] ?? '.') === fileURLToPath(import.meta.url)) {
  const {impl} = parseArgs({options: {impl: {type: 'string', default: 'tenonjs'}}}).values;
  const {missing, wanted} = missingNames(await load(impl));
  for (const name of missing) console.log(name);
  console.log(`${wanted - missing.length} of ${wanted} names`);
  process.exitCode = missing.length > 0 ? 1 : 0;
}
