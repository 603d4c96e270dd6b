// Prints the IR as x64: trees become a listing on virtual registers, which the allocator encodes.
import {type Control, type Dim, type Expr, type FunctionCode, PARAMETERS, type Statement} from '../ir.js';
import {lowerLoad, lowerStore} from './accesses.js';
import {allocate} from './allocator.js';
import {Listing, SCALARS, Value} from './listing.js';
import {lowerScalar, scalar, test} from './scalars.js';
import {shuffle} from './shuffles.js';
import {lowerVector} from './vectors.js';

/** A function for AVX2 with 4 or 8 lanes, or for AVX-512 with up to 16. `entry.ts` calls it. */
export function printFunction({body, variables}: FunctionCode, lanes: number, isAvx512: boolean): Uint8Array {
  const listing = new Listing(lanes, isAvx512);
  const parameters = Array.from({length: PARAMETERS}, () => new Value(SCALARS, listing.root));
  const locals = [...parameters];

  const lower = (operand: Dim | undefined): Value => {
    if (typeof operand === 'number') return scalar(listing, operand);
    const expr = operand as Expr;
    if (expr.op === 'get') return locals[expr.immediate];
    if (expr.family === 'i32') return lowerScalar(listing, lower, expr);
    if (expr.family === 'memory') return lowerLoad(listing, lower, expr);
    if (expr.op === 'shuffle') return shuffle(listing, lower(expr.a), lower(expr.b), expr.lanes as number[]);
    return lowerVector(listing, lower, expr);
  };

  const set = (local: number, operand: Dim): void => {
    const before = listing.block.steps.length;
    const value = lower(operand);
    if (!variables?.has(local)) {
      locals[local] = value.isVariable ? listing.update(undefined, value) : value;
      return;
    }
    locals[local] ??= Object.assign(new Value(value.file, listing.block), {isVariable: true});
    listing.assign(locals[local], value, listing.block.steps.length > before);
  };

  const lowerControl = ({op, condition, body, otherwise}: Control): void => {
    let code = op === 'when' ? test(listing, lower, condition) : 0;
    const first = listing.nest(op === 'doWhile', () => {
      lowerAll(body);
      if (op === 'doWhile') code = test(listing, lower, condition);
    });
    const second = otherwise.length > 0 ? listing.nest(false, () => lowerAll(otherwise)) : undefined;
    listing.block.steps.push({
      kind: op === 'when' ? op : 'loop',
      condition: code,
      body: first,
      otherwise: second,
    });
  };

  const lowerAll = (statements: Statement[]): void => {
    for (let index = 0; index < statements.length; index++) {
      const statement = statements[index] as Expr;
      const {op} = statement;
      if (op === 'set') set(statement.immediate, statement.a as Dim);
      else if (op === 'when' || op === 'doWhile') lowerControl(statements[index] as Control);
      else if (op !== 'leave') lowerStore(listing, lower, statement);
      else listing.block.steps.push({kind: op, condition: 0, body: listing.nest(false, () => undefined)});
    }
  };

  lowerAll(body);
  return allocate(listing, parameters);
}
