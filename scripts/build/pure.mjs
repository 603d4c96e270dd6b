// Tells bundlers that a module's top-level declarations can be dropped when nothing uses them.
import {parse} from 'acorn';
import {recursive} from 'acorn-walk';
import MagicString from 'magic-string';

const PURE = '/* @__PURE__ */ ';

/** The calls that evaluating an expression makes, and whether it does more that a bundler must assume has effects. */
function effectsOf(expression) {
  const calls = [];
  let isOpaque = false;
  const opaque = () => (isOpaque = true);
  const call = (node, state, visit) => {
    calls.push(node);
    if (node.callee.type !== 'Identifier') opaque();
    for (const argument of node.arguments) visit(argument, state);
  };
  recursive(expression, undefined, {
    Function() {},
    CallExpression: call,
    NewExpression: call,
    MemberExpression: opaque,
    SpreadElement: opaque,
    BinaryExpression: opaque,
    TaggedTemplateExpression: opaque,
    TemplateLiteral: (node) => node.expressions.length > 0 && opaque(),
    Property: (node, state, visit) => (node.computed ? opaque() : visit(node.value, state)),
  });
  return {calls, isOpaque};
}

/** The expressions that a top-level statement evaluates in order to declare something. */
function initialisersOf(statement) {
  const declaration = statement.declaration ?? statement;
  if (declaration.type === 'VariableDeclaration') return declaration.declarations.map(({init}) => init);
  if (declaration.type !== 'ClassDeclaration') return [];
  const statics = declaration.body.body.filter((member) => member.static);
  return [declaration.superClass, ...statics.map(({value}) => value)];
}

/** Bundlers never drop `const {a, b} = c`, so it becomes a declaration of each. */
function splitPatterns(statement, text) {
  for (const {id, init, start, end} of (statement.declaration ?? statement).declarations ?? []) {
    const isPlain = ({key, value, computed}) => !computed && key?.name && value.type === 'Identifier';
    if (id.type !== 'ObjectPattern' || init.type !== 'Identifier' || !id.properties.every(isPlain)) continue;
    const members = id.properties.map(
      ({key, value}) => `${value.name} = ${PURE}(() => ${init.name}.${key.name})()`,
    );
    text.overwrite(start, end, members.join(', '));
  }
}

/** Marks top-level calls pure. What no comment can excuse, such as `a.b` or `{...a}`, moves into a pure call. */
export function markPure(code) {
  const text = new MagicString(code);
  const {body} = parse(code, {ecmaVersion: 'latest', sourceType: 'module'});
  for (const statement of body) splitPatterns(statement, text);
  for (const expression of body.flatMap(initialisersOf).filter(Boolean)) {
    const {calls, isOpaque} = effectsOf(expression);
    if (isOpaque) {
      text.appendLeft(expression.start, `${PURE}(() => (`).appendRight(expression.end, '))()');
      continue;
    }
    for (const {start} of calls) if (!code.endsWith(PURE, start)) text.appendLeft(start, PURE);
  }
  return text.toString();
}
