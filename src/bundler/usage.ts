import {type AnyNode, parse, type Pattern, type Program, type VariableDeclarator} from 'acorn';
import {fullAncestor} from 'acorn-walk';
import {analyze, type ScopeManager} from 'eslint-scope';
import {mentionsIn, staticName} from './mentions.js';

type Variable = ReturnType<ScopeManager['getDeclaredVariables']>[number];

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
      return parse(code, {ecmaVersion: 'latest', sourceType, ranges: true});
    } catch {
      // It may be of the other kind, or no JavaScript at all.
    }
  }
  return undefined;
}

/** The specifier of `require('…')` or `import('…')`. */
function specifierLoadedBy(node: AnyNode): string | undefined {
  if (node.type === 'ImportExpression') return staticName(node.source, true);
  const isRequire = node.type === 'CallExpression' && /^(__)?require$/.test(staticName(node.callee) ?? '');
  return isRequire && node.arguments[0] ? staticName(node.arguments[0], true) : undefined;
}

/** For each name that `a` or `{a, b: c}` declares, the property that it takes. Other patterns give nothing. */
function targetsOf(pattern: Pattern): Map<string, string[]> | undefined {
  if (pattern.type === 'Identifier') return new Map([[pattern.name, []]]);
  if (pattern.type !== 'ObjectPattern') return undefined;
  const targets = new Map<string, string[]>();
  for (const part of pattern.properties) {
    const key = part.type === 'Property' && staticName(part.key, part.computed);
    if (!key || part.value.type !== 'Identifier') return undefined;
    targets.set(part.value.name, [key]);
  }
  return targets;
}

/** A module that loads Tenon, with what it takes to go from a value to the places where it is used. */
interface Resolved {
  scopes: ScopeManager;
  parents: Map<AnyNode, AnyNode>;
}

function resolve(program: Program): Resolved {
  const parents = new Map<AnyNode, AnyNode>();
  fullAncestor(program, (node, _, line) => parents.set(node as AnyNode, line.at(-2) as AnyNode));
  // Every file counts as a module, whose top-level names are its own.
  const scopes = analyze(program as never, {ecmaVersion: 2022, sourceType: 'module', ignoreEval: true});
  return {scopes, parents};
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

  /** @param entryOf Gives the entry that an import names, if it names one. */
  constructor(private readonly entryOf: (specifier: string) => string | undefined) {}

  /** Adds what one module of JavaScript uses. */
  scan(code: string): void {
    const program = parseAny(code);
    if (!program) return this.scanText(code);
    const {references, properties, strings} = mentionsIn(program);
    for (const {name, path} of references)
      if (!GLOBALS.has(name)) path.forEach((each) => properties.add(each));
    for (const name of properties) this.properties.add(name);
    for (const text of strings) this.strings.add(text);
    const sources = program.body.flatMap((node) => ('source' in node ? [`${node.source?.value}`] : []));
    if (![...sources, ...strings].some((text) => text && this.entryOf(text))) return;

    const module = resolve(program);
    this.followImports(program, module);
    for (const [node, parent] of module.parents) {
      const entry = this.load(specifierLoadedBy(node));
      if (!entry) continue;
      this.objects.add(entry);
      if (node.type !== 'ImportExpression') this.follow(node, {entry, path: []}, module);
      else if (parent.type === 'AwaitExpression') this.follow(parent, {entry, path: []}, module);
      else this.uses.push({entry, path: []});
    }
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

  private followImports({body}: Program, module: Resolved): void {
    for (const node of body) {
      if (node.type === 'ExportAllDeclaration') this.useWhole(node.source.value);
      if (node.type !== 'ImportDeclaration' && node.type !== 'ExportNamedDeclaration') continue;
      const entry = this.load(node.source?.value);
      if (!entry) continue;
      for (const each of node.specifiers) {
        const name = 'exported' in each ? each.local : 'imported' in each ? each.imported : undefined;
        const path =
          each.type === 'ImportNamespaceSpecifier' ? [] : [(name && staticName(name)) ?? 'default'];
        if (each.type === 'ExportSpecifier') this.uses.push({entry, path});
        else this.followVariable(module.scopes.getDeclaredVariables(each as never)[0], {entry, path}, module);
      }
    }
  }

  private followVariable({references}: Variable, use: Use, module: Resolved): void {
    for (const reference of references)
      if (reference.isRead()) this.follow(reference.identifier as AnyNode, use, module);
  }

  /** Follows a value through the properties that are read off it and the new names that it gets, to its uses. */
  private follow(node: AnyNode, {entry, path}: Use, module: Resolved): void {
    const parent = module.parents.get(node);
    const isObject = parent?.type === 'MemberExpression' && parent.object === node;
    const member = isObject && staticName(parent.property, parent.computed);
    if (member) return this.follow(parent, {entry, path: [...path, member]}, module);
    const isAlias = parent?.type === 'VariableDeclarator' && this.followAlias(parent, {entry, path}, module);
    if (!isAlias) this.uses.push({entry, path});
  }

  /** Follows a declaration that only gives new names to a value, and says whether this is one. */
  private followAlias(declarator: VariableDeclarator, {entry, path}: Use, module: Resolved): boolean {
    const targets = targetsOf(declarator.id);
    const variables = module.scopes.getDeclaredVariables(declarator as never);
    const statement = module.parents.get(module.parents.get(declarator) as AnyNode);
    // A name that is declared twice may be defined by itself.
    if (
      !targets ||
      statement?.type === 'ExportNamedDeclaration' ||
      variables.some(({defs}) => defs.length > 1)
    )
      return false;
    if (path.length === 0) this.objects.add(entry);
    for (const variable of variables)
      this.followVariable(variable, {entry, path: [...path, ...(targets.get(variable.name) ?? [])]}, module);
    return true;
  }

  /** For a module that cannot be parsed: every call after a dot may be a method, and every entry is used whole. */
  private scanText(text: string): void {
    for (const [, name] of text.matchAll(/\.(\w+)\s*\(/g)) this.properties.add(name);
    for (const [, specifier] of text.matchAll(/(?:from|import|require)\W{0,2}['"]([\w@/.-]+)['"]/g))
      this.useWhole(specifier);
  }
}
