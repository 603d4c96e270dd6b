// Where libtensorflow may be.
import {existsSync, readdirSync, statSync} from 'node:fs';
import {homedir} from 'node:os';
import {delimiter, dirname, join} from 'node:path';

/** The C library, and then the one in Python's wheels, which holds the same functions. */
const FILE_NAMES =
  process.platform === 'win32'
    ? ['tensorflow.dll']
    : process.platform === 'darwin'
      ? ['libtensorflow.2.dylib', 'libtensorflow.dylib', 'libtensorflow_cc.2.dylib']
      : ['libtensorflow.so.2', 'libtensorflow.so', 'libtensorflow_cc.so.2'];

const SYSTEM_PREFIXES = ['/usr/local', '/usr', '/opt/homebrew'];

/** `tensorflow-cpu` has no wheels for Arm, and on Windows no wheel or conda package holds the library. */
export function howToInstall(platform: string = process.platform, arch: string = process.arch): string {
  const archive = `Unpack TensorFlow's C library from https://www.tensorflow.org/install/lang_c`;
  const variable = 'and set TENON_LIBTENSORFLOW=DIR';
  if (platform === 'win32') return `${archive} into a folder DIR, ${variable}.`;
  const pip = `\`pip install ${arch === 'x64' && platform === 'linux' ? 'tensorflow-cpu' : 'tensorflow'}\``;
  const first =
    platform === 'darwin'
      ? `${archive} into a folder DIR`
      : 'Install it with `micromamba create -p DIR -c conda-forge libtensorflow`';
  return `${first} ${variable}, or run ${pip} in an active Python environment.`;
}

/** The folders of libraries in a prefix: itself, `lib` and what lies there for a processor or for Python. */
function foldersOf(prefix: string): string[] {
  const lib = join(prefix, 'lib');
  const inner = statSync(lib, {throwIfNoEntry: false})?.isDirectory() ? readdirSync(lib) : [];
  const pythons = inner.filter((name) => name.startsWith('python3'));
  return [
    prefix,
    lib,
    ...inner.filter((name) => name.endsWith('-linux-gnu')).map((name) => join(lib, name)),
    ...pythons.flatMap((name) =>
      ['site', 'dist'].map((kind) => join(lib, name, `${kind}-packages/tensorflow`)),
    ),
  ];
}

/** The files and prefixes to search, in order. If `TENON_LIBTENSORFLOW` is set, it is the only one. */
export function searchPlaces(variables = process.env): string[] {
  if (variables.TENON_LIBTENSORFLOW) return [variables.TENON_LIBTENSORFLOW];
  const listed = (name: string): string[] => variables[name]?.split(delimiter) ?? [];
  const pythons = listed('PATH').filter((folder) => folder && existsSync(join(folder, 'python3')));
  const places = [
    ...['CONDA_PREFIX', 'VIRTUAL_ENV'].flatMap(listed),
    ...pythons.map((folder) => dirname(folder)),
    join(homedir(), '.local'),
    ...['LD_LIBRARY_PATH', 'DYLD_LIBRARY_PATH'].flatMap(listed),
    ...(process.platform === 'win32' ? listed('PATH') : SYSTEM_PREFIXES),
  ];
  return [...new Set(places.filter(Boolean))];
}

/** The path of the first libtensorflow in those places. */
export function findLibrary(places = searchPlaces()): string | undefined {
  for (const place of places.filter((each) => existsSync(each))) {
    if (statSync(place).isFile()) return place;
    const paths = foldersOf(place).flatMap((folder) => FILE_NAMES.map((name) => join(folder, name)));
    const found = paths.find((path) => existsSync(path));
    if (found) return found;
  }
  return undefined;
}
