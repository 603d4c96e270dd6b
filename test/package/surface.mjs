// What a built copy of the package offers to programs. `node test/package/surface.mjs <folder>` prints it as JSON,
// which is how fixtures/released.json was made from the build of commit 6d45a31.
import {execFileSync} from 'node:child_process';
import {existsSync, readdirSync} from 'node:fs';
import {createRequire} from 'node:module';
import {join, resolve} from 'node:path';
import ts from 'typescript';

const folder = resolve(process.argv[2]);
const require = createRequire(join(folder, 'package.json'));
const {exports: paths, bin} = require('./package.json');
const entries = Object.keys(paths).filter((path) => paths[path].node);
const specifierOf = (path) => `tenonjs${path.slice(1)}`;

/** Names such as `add` and `image.resizeBilinear`. Kernel configs and the engine's own objects are not opened. */
function valuesOf(object, depth = 2) {
  return Object.entries(object).flatMap(([name, value]) => {
    if (value === undefined) return [];
    const isPlain = value && typeof value === 'object' && [Object, undefined].includes(value.constructor);
    const isNamespace = isPlain && depth > 0 && name !== 'default' && !/(Kernel|Shortcut)$/.test(name);
    return [name, ...(isNamespace ? valuesOf(value, depth - 1).map((member) => `${name}.${member}`) : [])];
  });
}

const declarationOf = (path) => join(folder, paths[path].types.require);
const program = ts.createProgram(entries.map(declarationOf), {module: ts.ModuleKind.NodeNext, types: []});
const checker = program.getTypeChecker();

function typesOf(module, prefix = '') {
  return checker.getExportsOfModule(module).flatMap((exported) => {
    const symbol = exported.flags & ts.SymbolFlags.Alias ? checker.getAliasedSymbol(exported) : exported;
    if (symbol.flags & ts.SymbolFlags.ValueModule && exported.name !== 'default')
      return typesOf(symbol, `${prefix}${exported.name}.`);
    const isOnlyType = symbol.flags & ts.SymbolFlags.Type && !(symbol.flags & ts.SymbolFlags.Value);
    return isOnlyType ? `type:${prefix}${exported.name}` : [];
  });
}

function help(...command) {
  return execFileSync(process.execPath, [join(folder, bin.tenon), ...command, '--help'], {encoding: 'utf8'});
}

const offers = {};
for (const path of entries) {
  const module = checker.getSymbolAtLocation(program.getSourceFile(declarationOf(path)));
  const forBrowsers = paths[path].import && existsSync(join(folder, paths[path].import));
  offers[specifierOf(path)] = [
    forBrowsers ? '(node) (browser)' : '(node)',
    ...valuesOf(require(specifierOf(path))),
    ...(module ? typesOf(module) : []),
  ].flatMap((names) => names.split(' '));
}
const tf = require('tenonjs/node');
offers.flags = Object.keys(tf.env().flagRegistry);
offers.backends = tf.engine().backendNames();
offers.Tensor = Object.getOwnPropertyNames(tf.Tensor.prototype).filter((name) => name in tf);
offers.metadata = readdirSync(join(folder, 'metadata'));
for (const [, command] of help()
  .split('Commands:')[1]
  .matchAll(/^ {2}(?!help)([a-z]+)/gm))
  offers[`tenon ${command}`] = help(command).match(/(?<=^ {2}|^ {2}-\w, )--?[\w-]+/gm);

// Most names are in several entries, so each is listed once, under all its places.
const places = new Map();
for (const [place, names] of Object.entries(offers))
  for (const name of new Set(names)) places.set(name, [...(places.get(name) ?? []), place]);
const groups = {};
for (const name of [...places.keys()].sort()) (groups[places.get(name).join(', ')] ??= []).push(name);
const lines = Object.entries(groups).map(([group, names]) => [group, names.join(' ')]);
console.log(JSON.stringify(Object.fromEntries(lines), null, 1));
