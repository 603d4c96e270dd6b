import {checkLimit, sizeOf} from '../../../core/shapes.js';
import {scalar, tensor} from '../../../ops/creation.js';
import {eager, everyInput, type Executor, ignoring} from '../executor.js';
import {addResource, handleTensor, resourceOf} from '../../../graph/resources/handles.js';
import {Table} from '../../../graph/resources/hash-table.js';
import {numbers} from '../../../graph/values.js';

export const HashTableV2 = ignoring(
  ['use_node_name_sharing'],
  eager([], (_, {container = '', shared_name, key_dtype, value_dtype}, {context}, {name}) => {
    const names = shared_name ? [name, `${container}/${shared_name}`] : [name];
    for (const [handle, table] of context.resources) {
      if (table instanceof Table && names.some((each, kind) => table.names[kind] === each))
        return handleTensor(handle);
    }
    return handleTensor(addResource(context.resources, new Table(names, key_dtype, value_dtype)));
  }),
);

export const LookupTableImportV2 = eager(everyInput, ([handle, keys, values], _, run) => {
  const table = resourceOf(handle, Table, run);
  table.checkDtypes(keys.dtype, values.dtype);
  table.fill(numbers(keys), numbers(values), values.shape.slice(keys.rank));
  return handle;
});

export const LookupTableFindV2 = eager(everyInput, ([handle, keys, otherwise], _, run) => {
  const table = resourceOf(handle, Table, run);
  table.checkDtypes(keys.dtype, otherwise.dtype);
  const fallback = numbers(otherwise);
  checkLimit(keys.size * Math.max(fallback.length, sizeOf(table.valueShape)), 'values');
  const values = numbers(keys).flatMap((key) => table.rows.get(key) ?? fallback);
  return tensor(values as number[], [...keys.shape, ...table.valueShape], table.valueDtype);
});

export const LookupTableSizeV2 = eager([0], ([handle], _, run) =>
  scalar(resourceOf(handle, Table, run).rows.size, 'int32'),
);

export const HashTable: Executor = HashTableV2;
export const InitializeTable: Executor = LookupTableImportV2;
export const InitializeTableV2: Executor = LookupTableImportV2;
export const LookupTableImport: Executor = LookupTableImportV2;
export const LookupTableFind: Executor = LookupTableFindV2;
export const LookupTableSize: Executor = LookupTableSizeV2;
