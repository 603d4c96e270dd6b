// Loading the shared library into this process.
import {existsSync} from 'node:fs';
import {createRequire} from 'node:module';
import {dirname, join} from 'node:path';
import {isMainThread} from 'node:worker_threads';
import type Koffi from 'koffi';
import {fail, messageOf} from '../../../core/errors.js';

/** A C function. Pointers are BigInts. */
export type Foreign = (...args: unknown[]) => unknown;

export interface OpenLibrary {
  koffi: typeof Koffi;
  bind(name: string, result: string, parameters: string[]): Foreign;
}

const RTLD_NOW = 2;
const NEW_NAMESPACE = -1;
const RTLD_DI_LMID = 1;

/** More thread-local keys than TensorFlow and its dependencies ask for. */
const RESERVED_KEYS = 16;

function loadKoffi(): typeof Koffi {
  try {
    return createRequire(import.meta.url)('koffi');
  } catch (error) {
    return fail(
      `it needs the optional dependency koffi: \`npm install koffi\`. ${messageOf(error).split('\n')[0]}`,
    );
  }
}

/**
 * Each C library numbers thread-local keys from 0, but all keep the values in one table for each thread. So this
 * takes some keys from the process's C library, and leaves only those free at the start of the other's.
 */
function separateKeys(ours: OpenLibrary['bind'], theirs: OpenLibrary['bind']): void {
  const creator = (bind: OpenLibrary['bind']): (() => number) => {
    const create = bind('pthread_key_create', 'int', ['void *', 'void *']);
    const key = new Uint32Array(1);
    return () => (create(key, null) === 0 ? key[0] : fail('there are no thread-local keys left.'));
  };
  const reserved = Array.from({length: RESERVED_KEYS}, creator(ours));
  const createTheirs = creator(theirs);
  while (createTheirs() < Math.max(...reserved));
  const free = theirs('pthread_key_delete', 'int', ['uint32_t']);
  for (const key of reserved) free(key);
}

/** Loads a library in a new namespace of glibc's linker, where it gets its own libstdc++ in place of Node.js's. */
function openApart(koffi: typeof Koffi, path: string): OpenLibrary['bind'] {
  // When a thread ends, Node.js's C library frees what the second one has allocated for it, which corrupts the heap.
  if (!isMainThread) fail('a worker thread cannot safely load a second one');
  const libc = koffi.load('libc.so.6');
  const dlmopen = libc.func('void *dlmopen(long, const char *, int)');
  const dlsym = libc.func('void *dlsym(void *, const char *)');
  const dlerror = libc.func('const char *dlerror()');
  const binder = (handle: bigint | null): OpenLibrary['bind'] => {
    if (!handle) fail(dlerror());
    return (name, result, parameters) =>
      koffi.decode(
        dlsym(handle, name) ?? fail(`it has no function ${name}.`),
        koffi.proto(result, parameters),
      );
  };
  const secondLibc = dlmopen(NEW_NAMESPACE, 'libc.so.6', RTLD_NOW);
  separateKeys((...signature) => libc.func(...signature), binder(secondLibc));
  const namespace = new BigInt64Array(1);
  libc.func('int dlinfo(void *, int, void *)')(secondLibc, RTLD_DI_LMID, namespace);
  return binder(dlmopen(namespace[0], path, RTLD_NOW));
}

/** Loads the library at a path, for good. */
export function openLibrary(path: string): OpenLibrary {
  const koffi = loadKoffi();
  try {
    const library = koffi.load(path);
    return {koffi, bind: (...signature) => library.func(...signature)};
  } catch (error) {
    if (!/(CXXABI|GLIBCXX|GCC)_[\d.]+' not found/.test(messageOf(error))) throw error;
  }
  try {
    return {koffi, bind: openApart(koffi, path)};
  } catch (error) {
    const folders = [dirname(path), join(dirname(path), '../../..')];
    const newer = folders.map((folder) => join(folder, 'libstdc++.so.6')).find((file) => existsSync(file));
    const remedy = newer
      ? `Run: LD_PRELOAD=${newer} node ${process.argv.slice(1).join(' ')}`
      : 'Install a newer one.';
    return fail(`it needs a newer libstdc++ than Node.js has loaded (${messageOf(error)}). ${remedy}`);
  }
}
