// Keeps webpack's own minifier (5.114) from breaking the functions of a module.
//
// Where a function is called only once, and its first statement begins by reading a parameter that nothing else
// reads, the minifier moves the argument to that place. It then loses any function that only the argument mentions
// and that is declared further down: `wrap(work(x))` becomes `{...x}`. Tree-shaking can leave any function with one
// call, so each named function begins with `0;`, which stops the move and which every minifier removes.
import {parse} from 'acorn';
import {simple} from 'acorn-walk';
import MagicString from 'magic-string';

export function guardFunctions(code) {
  const text = new MagicString(code);
  const guard = (node) => {
    if (!node?.params?.length) return;
    const {body, end} = node;
    if (!node.expression) return void text.appendLeft(body.start + 1, ' 0;');
    const arrow = code.indexOf('=>', node.params.at(-1).end);
    text.appendLeft(arrow + 2, ' { 0; return (').appendLeft(end, '); }');
  };
  simple(parse(code, {ecmaVersion: 'latest', sourceType: 'module'}), {
    FunctionDeclaration: guard,
    VariableDeclarator: ({init}) => guard(init),
    AssignmentExpression: ({left, right}) => left.type === 'Identifier' && guard(right),
  });
  return text.toString();
}
