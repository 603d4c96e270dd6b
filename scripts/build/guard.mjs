// Keeps webpack's own minifier (5.114) from inlining the functions of a module, which it gets wrong in two ways:
// - It moves an argument into the inlined function, and loses any function that only this argument mentions and that
//   is declared further down: `wrap(work(x))` becomes `{...x}`.
// - It moves a callback into the inlined function, whose own variables then hide those that the callback uses.
// It inlines a function that is mentioned once, and tree-shaking can leave any function so. So each named function
// mentions itself, in a statement that does nothing and that every minifier removes. It must not be dead code, such as
// `0 && itself`, which webpack's parser drops before its minifier counts.
import {parse} from 'acorn';
import {simple} from 'acorn-walk';
import MagicString from 'magic-string';

export function guardFunctions(code) {
  const text = new MagicString(code);
  const guard = (id, node) => {
    if (id?.type !== 'Identifier' || !node?.params) return;
    const statement = `void ${id.name};`;
    if (!node.expression) return void text.appendLeft(node.body.start + 1, ` ${statement}`);
    const arrow = code.indexOf('=>', node.params.at(-1)?.end ?? node.start);
    text.appendLeft(arrow + 2, ` { ${statement} return (`).appendLeft(node.end, '); }');
  };
  simple(parse(code, {ecmaVersion: 'latest', sourceType: 'module'}), {
    FunctionDeclaration: (node) => guard(node.id, node),
    VariableDeclarator: ({id, init}) => guard(id, init),
    AssignmentExpression: ({left, right}) => guard(left, right),
  });
  return text.toString();
}
