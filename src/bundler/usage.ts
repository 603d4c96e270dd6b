import {type AnyNode, parse, type Pattern, type Program, type VariableDeclarator} from 'acorn';
import {simple} from 'acorn-walk';
import {mentionsIn, splitPath, staticName} from './library/pieces.js';

/** An export of an entry and the properties read off it. With an empty path, the entry as a whole. */
export interface Use {
  entry: string;
  path: string[];
}

/** What these globals have are no methods of tensors, although `Math.abs` and the like have the same names. */
const GLOBALS = new Set([
  'Math',
  'Number',
  'Object',
  'Array',
  'JSON',
  'Promise',
  'console',
  'Atomics',
  'Buffer',
]);

/** Says whether a use is of all that an entry has, which its default export has too. */
export function isWholeEntry({path}: Use): boolean {
  return path.every((name) => name === 'default');
}

function parseAny(code: string): Program | undefined {
  for (const sourceType of ['module', 'commonjs'] as const) {
    try {
      return parse(code, {ecmaVersion: 'latest', sourceType});
    } catch {
      // It may be of the other kind, or no JavaScript at all.
    }
  }
  return undefined;
}

/** What `require('…')` or `await import('…')` loads. */
function specifierLoadedBy(node: AnyNode): string | undefined {
  if (node.type === 'AwaitExpression' && node.argument.type === 'ImportExpression')
    return staticName(node.argument.source, true);
  const isRequire = node.type === 'CallExpression' && /^(__)?require$/.test(staticName(node.callee) ?? '');
  return isRequire && node.arguments[0] ? staticName(node.arguments[0], true) : undefined;
}

/** The names that `a` or `{a, b: c}` declares, each with the property that it takes. Other patterns give nothing. */
function targetsOf(pattern: Pattern): {name: string; path: string[]}[] | undefined {
  if (pattern.type === 'Identifier') return [{name: pattern.name, path: []}];
  if (pattern.type !== 'ObjectPattern') return undefined;
  const targets = pattern.properties.map((part) => {
    const key = part.type === 'Property' ? staticName(part.key, part.computed) : undefined;
    return key && 'value' in part && part.value.type === 'Identifier'
      ? {name: part.value.name, path: [key]}
      : undefined;
  });
  return targets.every((target) => target !== undefined) ? targets : undefined;
}

/** The local names that a module exports. */
function exportedLocals({body}: Program): string[] {
  return body.flatMap((node) => {
    if (node.type !== 'ExportNamedDeclaration' || node.source) return [];
    const declarators = node.declaration?.type === 'VariableDeclaration' ? node.declaration.declarations : [];
    const declared = declarators.flatMap(({id}) => targetsOf(id) ?? []).map(({name}) => name);
    return [...declared, ...node.specifiers.map(({local}) => staticName(local) as string)];
  });
}

/** What a program uses of Tenon, as far as its code shows. In doubt, it uses more. */
export class Usage {
  /** The entries that it imports, and the names under which it does. */
  readonly entries = new Set<string>();
  readonly specifiers = new Set<string>();
  /** The entries that it takes apart or loads at run time, of which a bundler keeps every export. */
  readonly objects = new Set<string>();
  readonly uses: Use[] = [];
  /** The names of the properties that it reads, among which are its chained calls. */
  readonly properties = new Set<string>();
  readonly strings = new Set<string>();
  /** What the names of the module in hand stand for. Scopes are not told apart, so a name may stand for several. */
  private locals = new Map<string, Use[]>();

  /** @param entryOf Gives the entry that an import names, if it names one. */
  constructor(private readonly entryOf: (specifier: string) => string | undefined) {}

  /** Adds what one module of JavaScript uses. */
  scan(code: string): void {
    const program = parseAny(code);
    if (!program) return this.scanText(code);
    this.locals = new Map();
    this.bindImports(program);
    const aliases = new Set<AnyNode>();
    const aliased = new Set<AnyNode>();
    simple(program, {
      VariableDeclarator: (node) => {
        if (!this.bindAlias(node)) return;
        aliases.add(node);
        aliased.add(splitPath(node.init as AnyNode)[0]);
      },
    });
    simple(program, {
      CallExpression: (node) => void (aliased.has(node) || this.useWhole(specifierLoadedBy(node))),
    });

    const {references, properties, strings, imports} = mentionsIn(program, aliases);
    for (const {name} of imports) this.useWhole(name);
    for (const {name, path} of [
      ...references,
      ...exportedLocals(program).map((name) => ({name, path: []})),
    ]) {
      const uses = this.locals.get(name);
      for (const use of uses ?? []) this.uses.push({...use, path: [...use.path, ...path]});
      // The name may be hidden by a tensor's, so even `tf.relu` counts as a chained call.
      if (!GLOBALS.has(name)) for (const property of path) properties.add(property);
    }
    for (const name of properties) this.properties.add(name);
    for (const text of strings) this.strings.add(text);
  }

  private load(specifier: unknown): string | undefined {
    const entry = typeof specifier === 'string' ? this.entryOf(specifier) : undefined;
    if (!entry) return undefined;
    this.entries.add(entry);
    this.specifiers.add(specifier as string);
    return entry;
  }

  private useWhole(specifier: unknown): void {
    const entry = this.load(specifier);
    if (entry) this.uses.push({entry, path: []});
  }

  private bind(name: string, use: Use): void {
    this.locals.set(name, [...(this.locals.get(name) ?? []), use]);
  }

  private bindImports({body}: Program): void {
    for (const node of body) {
      if (node.type === 'ExportAllDeclaration') this.useWhole(node.source.value);
      if (node.type !== 'ImportDeclaration' && node.type !== 'ExportNamedDeclaration') continue;
      const entry = this.load(node.source?.value);
      if (!entry) continue;
      for (const each of node.specifiers) {
        if (each.type === 'ExportSpecifier')
          this.uses.push({entry, path: [staticName(each.local) as string]});
        else if (each.type === 'ImportNamespaceSpecifier') this.bind(each.local.name, {entry, path: []});
        else
          this.bind(each.local.name, {
            entry,
            path: ['imported' in each ? (staticName(each.imported) as string) : 'default'],
          });
      }
    }
  }

  /** Follows a declaration that only gives new names to parts of Tenon, and says whether this is one. */
  private bindAlias({id, init}: VariableDeclarator): boolean {
    if (!init) return false;
    const [start, path] = splitPath(init);
    const entry = this.load(specifierLoadedBy(start));
    const sources = entry ? [{entry, path: []}] : start.type === 'Identifier' && this.locals.get(start.name);
    const targets = targetsOf(id);
    if (!sources || !targets) return false;
    for (const source of sources) {
      if (entry || source.path.length + path.length === 0) this.objects.add(source.entry);
      for (const target of targets)
        this.bind(target.name, {...source, path: [...source.path, ...path, ...target.path]});
    }
    return true;
  }

  /** For a module that cannot be parsed: every call after a dot may be a method, and every entry is used whole. */
  private scanText(text: string): void {
    for (const [, name] of text.matchAll(/\.(\w+)\s*\(/g)) this.properties.add(name);
    for (const [, specifier] of text.matchAll(/(?:from|import|require)\W{0,2}['"]([\w@/.-]+)['"]/g))
      this.useWhole(specifier);
  }
}
