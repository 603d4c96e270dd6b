// The declarations, imports and exports of Tenon's compiled modules.
import {posix} from 'node:path';
import {parse} from 'acorn';
import {evaluate, importSource} from './evaluation.mjs';

const {mentionsIn, staticName} = await importSource('src/bundler/mentions.ts');

/** Methods that the language calls without naming them. */
const IMPLICIT = new Set(['constructor', 'toString', 'toJSON', 'valueOf', 'then', 'next', 'return', 'throw']);

/** A top-level declaration or statement, or a method, which matters only if something mentions its name. */
function pieceOf(name, file, node) {
  const members = node.type.startsWith('Class') ? node.body.body : [];
  const methods = members.flatMap((member) => {
    const key = member.type === 'MethodDefinition' && staticName(member.key, member.computed);
    return key && !IMPLICIT.has(key) ? [pieceOf(key, file, member)] : [];
  });
  return {name, file, node, methods, ...mentionsIn(node, new Set(methods.map((method) => method.node)))};
}

function declared(node, file) {
  if (node.type !== 'VariableDeclaration') return [pieceOf(node.id.name, file, node)];
  return node.declarations.flatMap((declarator) => {
    const {id, init} = declarator;
    const targets = id.properties?.map((each) => each.value ?? each) ?? id.elements ?? [id];
    const value = init?.type === 'ClassExpression' ? init : declarator;
    return targets.map((target) => pieceOf((target && staticName(target)) ?? '', file, value));
  });
}

/** A local is a piece or a link: `{file, name}` for another module's export, or `{file}` for its namespace. */
function parseModule(file, code) {
  const [locals, exports] = [new Map(), new Map()];
  const module = {code, locals, exports, stars: [], dependencies: [], effects: [], namespaces: []};
  for (const node of parse(code, {ecmaVersion: 'latest', sourceType: 'module'}).body) {
    const specifier = node.source?.value;
    if (specifier && !specifier.startsWith('.')) continue;
    const from = specifier && posix.join(posix.dirname(file), specifier);
    const addNamespace = (name, table) => {
      table.set(name, {file: from});
      module.namespaces.push({name, namespace: from, specifier, statement: node});
    };
    if (from) module.dependencies.push(from);
    if (node.type === 'ImportDeclaration') {
      for (const {imported, local} of node.specifiers) {
        if (imported) locals.set(local.name, {file: from, name: staticName(imported), statement: node});
        else addNamespace(local.name, locals);
      }
    } else if (node.type === 'ExportAllDeclaration') {
      if (node.exported) addNamespace(staticName(node.exported), exports);
      else module.stars.push(from);
    } else if (node.type === 'ExportNamedDeclaration') {
      for (const {local, exported} of node.specifiers)
        exports.set(staticName(exported), from ? {file: from, name: staticName(local)} : staticName(local));
      for (const piece of node.declaration ? declared(node.declaration, file) : []) {
        locals.set(piece.name, piece);
        exports.set(piece.name, piece.name);
      }
    } else if (node.type.endsWith('Declaration')) {
      for (const piece of declared(node, file)) locals.set(piece.name, piece);
    } else {
      module.effects.push(pieceOf('', file, node));
    }
  }
  const declarations = [...locals.values()].filter(({node}) => node);
  module.pieces = [...declarations, ...module.effects].flatMap((piece) => [piece, ...piece.methods]);
  return module;
}

/**
 * Modules by their paths, as in `ops/math.js`. A name stands for a piece or for a module's namespace, which is its
 * path. The code must have passed through esbuild, which renames locals that hide a top-level name.
 */
export class Library {
  #modules = new Map();
  #exportTables = new Map();

  /** @param codes A map from each path to its code. */
  constructor(codes) {
    this.codes = codes;
  }

  module(file) {
    if (!this.codes.has(file))
      throw new Error(`There is no module ${file}. If it has moved, say where in scripts/build/layout.mjs.`);
    if (!this.#modules.has(file)) this.#modules.set(file, parseModule(file, this.codes.get(file)));
    return this.#modules.get(file);
  }

  /** For each export of a module, the module that names it: itself, or one behind `export *`. */
  #exportTable(file) {
    if (!this.#exportTables.has(file)) {
      const {stars, exports} = this.module(file);
      const inherited = stars.flatMap((star) => [...this.#exportTable(star)]);
      this.#exportTables.set(
        file,
        new Map([...inherited, ...[...exports.keys()].map((name) => [name, file])]),
      );
    }
    return this.#exportTables.get(file);
  }

  exportNames(file) {
    return [...this.#exportTable(file).keys()];
  }

  findExport(file, name) {
    const home = this.#exportTable(file).get(name);
    const entry = home && this.module(home).exports.get(name);
    return entry && (typeof entry === 'string' ? this.findLocal(home, entry) : this.#follow(entry));
  }

  /** What a top-level name of a module stands for. Globals and other packages give nothing. */
  findLocal(file, name) {
    const local = this.module(file).locals.get(name);
    return local && (local.node ? local : this.#follow(local));
  }

  /** Some modules and all that they load, at once or with `import()`. */
  closure(files) {
    const found = new Set(files);
    for (const file of found) {
      const {dependencies, pieces} = this.module(file);
      for (const next of [...dependencies, ...pieces.flatMap(loadedBy)]) found.add(next);
    }
    return [...found];
  }

  /** Runs some modules, and gives a map from each path to its exports. */
  evaluate(files) {
    return evaluate(files, (file) => this.module(file).code);
  }

  #follow({file, name}) {
    return name === undefined ? file : this.findExport(file, name);
  }
}

/** The modules that a piece loads with `import()`. */
export function loadedBy({file, imports}) {
  return imports.filter(({name}) => name.startsWith('.')).map(({name}) => posix.join(file, '..', name));
}
