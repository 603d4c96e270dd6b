import type {AnyNode, Identifier, Literal, MemberExpression} from 'acorn';
import {base, recursive} from 'acorn-walk';

/** A use of a name, with the properties that are read off it in turn, as in `tf.image.resizeBilinear`. */
export interface Reference {
  name: string;
  path: string[];
  /** The offset in the module's code. */
  at: number;
}

/** What a stretch of code mentions. */
export interface Mentions {
  references: Reference[];
  /** The names of the properties that it reads off anything but the start of a reference. */
  properties: Set<string>;
  strings: Set<string>;
  /** What it loads with `import()`; the name is empty where that is computed. */
  imports: Reference[];
}

/** The name of a property or an export, unless it is computed at run time. */
export function staticName(key: AnyNode, isComputed = false): string | undefined {
  if (key.type === 'Literal') return String(key.value);
  return key.type === 'Identifier' && !isComputed ? key.name : undefined;
}

/** Splits `a.b.c` into `a` and the names that follow, as far as they are static. */
function splitPath(node: AnyNode): [AnyNode, string[]] {
  const path: string[] = [];
  let name: string | undefined;
  while (
    node.type === 'MemberExpression' &&
    (name = staticName(node.property, node.computed)) !== undefined
  ) {
    path.unshift(name);
    node = node.object;
  }
  return [node, path];
}

/** Collects what a node mentions, outside the nodes in `skipped`. */
export function mentionsIn(root: AnyNode, skipped = new Set<AnyNode>()): Mentions {
  const found: Mentions = {references: [], properties: new Set(), strings: new Set(), imports: []};
  recursive(root, undefined, {
    Identifier: ({name, start}: Identifier) => void found.references.push({name, path: [], at: start}),
    Literal: ({value}: Literal) => void (typeof value === 'string' && found.strings.add(value)),
    TemplateLiteral(node, state, visit) {
      for (const {value} of node.quasis) found.strings.add(value.cooked ?? '');
      base.TemplateLiteral?.(node, state, visit);
    },
    MemberExpression(node: MemberExpression, state, visit) {
      const [object, path] = splitPath(node);
      if (path.length === 0) return base.MemberExpression?.(node, state, visit);
      if (object.type === 'Identifier')
        return void found.references.push({name: object.name, path, at: node.start});
      for (const name of path) found.properties.add(name);
      visit(object, state);
    },
    ObjectPattern(node, state, visit) {
      for (const property of node.properties) {
        if (property.type === 'Property')
          found.properties.add(staticName(property.key, property.computed) ?? '');
      }
      base.ObjectPattern?.(node, state, visit);
    },
    MethodDefinition: (node, state, visit) =>
      void (skipped.has(node) || base.MethodDefinition?.(node, state, visit)),
    ImportExpression(node, state, visit) {
      found.imports.push({name: staticName(node.source, true) ?? '', path: [], at: node.start});
      visit(node.source, state);
    },
  });
  return found;
}
