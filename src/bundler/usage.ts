import {type AnyNode, parse, type Program} from 'acorn';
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

/** What a program uses of Tenon, as far as its code shows. In doubt, it uses more. */
export class Usage {
  /** The entries that it imports. */
  readonly entries = new Set<string>();
  readonly uses: Use[] = [];
  /** The names of the properties that it reads, among which are its chained calls. */
  readonly properties = new Set<string>();
  readonly strings = new Set<string>();

  /** @param entryOf Gives the entry that an import names, if it names one. */
  constructor(private readonly entryOf: (specifier: string) => string | undefined) {}

  /** Adds what one module of JavaScript uses. */
  scan(code: string): void {
    const program = parseAny(code);
    if (!program) return this.scanText(code);
    const locals = new Map<string, Use[]>();
    const bind = (name: string, use: Use): unknown => locals.set(name, [...(locals.get(name) ?? []), use]);
    const skipped = new Set<AnyNode>();
    const load = (specifier: unknown): string | undefined => {
      const entry = typeof specifier === 'string' ? this.entryOf(specifier) : undefined;
      if (entry) this.entries.add(entry);
      return entry;
    };

    for (const node of program.body) {
      const entry = 'source' in node ? load(node.source?.value) : undefined;
      if (entry && node.type === 'ExportAllDeclaration') this.uses.push({entry, path: []});
      for (const each of entry && 'specifiers' in node ? node.specifiers : []) {
        const name =
          each.type === 'ImportSpecifier' ? each.imported : each.type === 'ExportSpecifier' && each.local;
        const use = {entry: entry as string, path: name ? [staticName(name) as string] : []};
        if (each.type === 'ExportSpecifier') this.uses.push(use);
        else bind(each.local.name, use);
      }
    }

    simple(program, {
      VariableDeclarator(node) {
        if (!node.init) return;
        const [start, path] = splitPath(node.init);
        const entry = load(specifierLoadedBy(start));
        const sources = entry
          ? [{entry, path: []}]
          : start.type === 'Identifier'
            ? locals.get(start.name)
            : undefined;
        const parts =
          node.id.type === 'ObjectPattern'
            ? node.id.properties
            : [{value: node.id, key: undefined, computed: false}];
        const targets = parts.map((part) => {
          if (!('value' in part) || part.value.type !== 'Identifier' || part.computed) return undefined;
          return {name: part.value.name, rest: part.key ? [staticName(part.key) as string] : []};
        });
        if (!sources || !targets.every((target) => target !== undefined)) return;
        skipped.add(node);
        for (const source of sources) {
          for (const {name, rest} of targets)
            bind(name, {...source, path: [...source.path, ...path, ...rest]});
        }
      },
    });

    const {references, properties, strings, imports} = mentionsIn(program, skipped);
    const loaded = imports.map(({name}) => name);
    simple(program, {
      VariableDeclarator: (node) =>
        void (skipped.has(node) && node.init && skipped.add(splitPath(node.init)[0])),
      ExportNamedDeclaration(node) {
        const {declaration, specifiers, source} = node;
        const declared = declaration?.type === 'VariableDeclaration' ? declaration.declarations : [];
        const patterns = declared.flatMap(({id}) =>
          id.type === 'ObjectPattern'
            ? id.properties.map((part) => ('value' in part ? part.value : part))
            : [id],
        );
        for (const local of [...patterns, ...(source ? [] : specifiers.map(({local}) => local))]) {
          references.push({name: staticName(local) ?? '', path: [], at: 0});
        }
      },
    });
    simple(program, {
      CallExpression: (node) => void (skipped.has(node) || loaded.push(specifierLoadedBy(node) ?? '')),
    });
    for (const entry of loaded.map(load)) if (entry) this.uses.push({entry, path: []});
    for (const {name, path} of references) {
      for (const use of locals.get(name) ?? []) this.uses.push({...use, path: [...use.path, ...path]});
      // The first name after a local is a method if the local is a tensor, as it may be even if it hides an import.
      const isImported =
        locals.get(name)?.every((use) => use.path.length === 0) && !path.includes('prototype');
      if (!isImported && !GLOBALS.has(name)) for (const property of path) properties.add(property);
    }
    for (const name of properties) this.properties.add(name);
    for (const text of strings) this.strings.add(text);
  }

  /** For a module that cannot be parsed: every word after a dot may be a method, and every quoted entry is used whole. */
  private scanText(text: string): void {
    for (const [, name] of text.matchAll(/\.(\w+)\s*\(/g)) this.properties.add(name);
    for (const [, specifier] of text.matchAll(/(?:from|import|require)\W{0,2}['"]([\w@/.-]+)['"]/g)) {
      const entry = this.entryOf(specifier);
      if (entry) this.entries.add(entry);
      if (entry) this.uses.push({entry, path: []});
    }
  }
}
