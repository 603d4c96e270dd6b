import {posix} from 'node:path';
import {type AnyNode, parse} from 'acorn';
import {type Piece, pieceOf, staticName} from './pieces.js';

/** All the exports of a module, as one object. */
export interface Namespace {
  namespace: string;
}

export type Binding = Piece | Namespace;

/** An export of another module, or with no name that module's namespace. */
interface Link {
  file: string;
  name?: string;
}

/** A statement that names a whole module: `import * as name` or `export * as name`. */
export interface NamespaceStatement extends Namespace {
  name: string;
  specifier: string;
  node: AnyNode;
}

export interface Module {
  code: string;
  locals: Map<string, Piece | Link>;
  /** A string is the name of a local. */
  exports: Map<string, string | Link>;
  /** The modules of `export * from`. */
  stars: string[];
  /** The modules that it imports or re-exports. */
  dependencies: string[];
  /** The statements that run when it loads, and declare nothing. */
  effects: Piece[];
  namespaces: NamespaceStatement[];
}

function declared(node: AnyNode, file: string): Piece[] {
  if (node.type === 'FunctionDeclaration' || node.type === 'ClassDeclaration')
    return [pieceOf(node.id?.name ?? '', file, node)];
  if (node.type !== 'VariableDeclaration') return [];
  return node.declarations.flatMap((declarator) => {
    const {id, init} = declarator;
    const targets =
      id.type === 'ObjectPattern'
        ? id.properties.map((each) => ('value' in each ? each.value : each))
        : id.type === 'ArrayPattern'
          ? id.elements
          : [id];
    return targets.map((target) =>
      pieceOf(
        (target && staticName(target)) ?? '',
        file,
        init?.type === 'ClassExpression' ? init : declarator,
      ),
    );
  });
}

function parseModule(file: string, code: string): Module {
  const module: Module = {
    code,
    locals: new Map(),
    exports: new Map(),
    stars: [],
    dependencies: [],
    effects: [],
    namespaces: [],
  };
  for (const node of parse(code, {ecmaVersion: 'latest', sourceType: 'module'}).body) {
    const specifier = 'source' in node && node.source ? String(node.source.value) : undefined;
    if (specifier && !specifier.startsWith('.')) continue;
    const from = specifier ? posix.join(posix.dirname(file), specifier) : '';
    const addNamespace = (name: string, table: Module['locals' | 'exports']): void => {
      table.set(name, {file: from});
      module.namespaces.push({name, namespace: from, specifier: specifier as string, node});
    };
    if (from) module.dependencies.push(from);
    if (node.type === 'ImportDeclaration') {
      for (const each of node.specifiers) {
        if (each.type === 'ImportSpecifier')
          module.locals.set(each.local.name, {file: from, name: staticName(each.imported)});
        else addNamespace(each.local.name, module.locals);
      }
    } else if (node.type === 'ExportAllDeclaration') {
      if (node.exported) addNamespace(staticName(node.exported) as string, module.exports);
      else module.stars.push(from);
    } else if (node.type === 'ExportNamedDeclaration') {
      for (const {local, exported} of node.specifiers) {
        const name = staticName(local) as string;
        module.exports.set(staticName(exported) as string, from ? {file: from, name} : name);
      }
      for (const piece of node.declaration ? declared(node.declaration, file) : []) {
        module.locals.set(piece.name, piece);
        module.exports.set(piece.name, piece.name);
      }
    } else if (node.type.endsWith('Declaration')) {
      for (const piece of declared(node, file)) module.locals.set(piece.name, piece);
    } else {
      module.effects.push(pieceOf('', file, node));
    }
  }
  return module;
}

/**
 * Tenon's own modules, parsed as they are asked for. A file is named by its path from the root, as in
 * `ops/math.js`. The code must have passed through esbuild, which renames locals that hide a top-level name.
 */
export class Library {
  private readonly modules = new Map<string, Module>();
  private readonly exportTables = new Map<string, Map<string, string>>();

  constructor(private readonly read: (file: string) => string) {}

  module(file: string): Module {
    if (!this.modules.has(file)) this.modules.set(file, parseModule(file, this.read(file)));
    return this.modules.get(file) as Module;
  }

  /** For each export of a module, the module that names it: itself, or one behind `export *`. */
  private exportTable(file: string): Map<string, string> {
    if (!this.exportTables.has(file)) {
      const {stars, exports} = this.module(file);
      const inherited = stars.flatMap((star) => [...this.exportTable(star)]);
      this.exportTables.set(
        file,
        new Map([...inherited, ...[...exports.keys()].map((name): [string, string] => [name, file])]),
      );
    }
    return this.exportTables.get(file) as Map<string, string>;
  }

  exportNames(file: string): string[] {
    return [...this.exportTable(file).keys()];
  }

  findExport(file: string, name: string): Binding | undefined {
    const home = this.module(file).exports.has(name) ? file : this.exportTable(file).get(name);
    const entry = home && this.module(home).exports.get(name);
    if (!entry) return undefined;
    return typeof entry === 'string' ? this.findLocal(home, entry) : this.follow(entry);
  }

  /** What a top-level name of a module stands for. Globals and other packages give nothing. */
  findLocal(file: string, name: string): Binding | undefined {
    const local = this.module(file).locals.get(name);
    return local && ('node' in local ? local : this.follow(local));
  }

  /** Some modules and all that they load, as far as `isFollowed` allows. */
  closure(files: Iterable<string>, isFollowed: (file: string) => boolean): string[] {
    const found = new Set(files);
    for (const file of found)
      for (const next of this.module(file).dependencies.filter(isFollowed)) found.add(next);
    return [...found];
  }

  private follow({file, name}: Link): Binding | undefined {
    return name === undefined ? {namespace: file} : this.findExport(file, name);
  }
}
