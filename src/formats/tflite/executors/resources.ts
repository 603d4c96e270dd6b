// Variables and hash tables. Their handles are numbers that the reader or the file gives.
import {fail} from '../../../core/errors.js';
import {handleTensor} from '../../../graph/resources/handles.js';
import {Table} from '../../../graph/resources/hash-table.js';
import {number, numbers} from '../../../graph/values.js';
import {tensor, tensor1d} from '../../../ops/creation.js';
import {zeros} from '../../../ops/filling.js';
import {eager, everyInput, type Executor} from '../executor.js';
import {State} from '../state.js';

export const VAR_HANDLE: Executor = (_, {handle}) => handleTensor(handle);

/** The state of a recurrent op has a shape, and starts as zeros. */
export const READ_VARIABLE = eager(
  [0],
  ([handle], {shape}, run) =>
    State.of(run).variables.get(number(handle)) ??
    zeros(shape ?? fail('it reads a variable that has not been assigned.')),
);

export const ASSIGN_VARIABLE = eager([0], ([handle, value], _, run) => {
  State.of(run).assign(number(handle), value);
  return [];
});

export const HASHTABLE: Executor = (_, {table_id}) => handleTensor(table_id);

/** Only the first import counts. */
export const HASHTABLE_IMPORT = eager(everyInput, ([handle, keys, values], _, run) => {
  const {tables} = State.of(run);
  if (tables.has(number(handle))) return [];
  const table = new Table([], keys.dtype, values.dtype);
  table.fill(numbers(keys), numbers(values), []);
  tables.set(number(handle), table);
  return [];
});

export const HASHTABLE_FIND = eager(everyInput, ([handle, keys, otherwise], _, run) => {
  const table =
    State.of(run).tables.get(number(handle)) ?? fail('it reads a table that has not been filled.');
  table.checkDtypes(keys.dtype, otherwise.dtype);
  const fallback = number(otherwise);
  return tensor(
    numbers(keys).map((key) => table.rows.get(key)?.[0] ?? fallback) as number[],
    keys.shape,
    table.valueDtype,
  );
});

export const HASHTABLE_SIZE = eager([0], ([handle], _, run) =>
  tensor1d([State.of(run).tables.get(number(handle))?.rows.size ?? 0], 'int32'),
);
