import {LogicalXor, Select} from '../../../contracts/logic.js';
import {call} from '../eager.js';
import {implement, implementNamesake, REALS} from '../forms.js';

export const logicalXorKernel = implementNamesake(LogicalXor, ['bool'], 'NotEqual');

export const selectKernel = implement(Select, REALS, ({condition, t, e}) =>
  call('SelectV2', [condition.handle, t.handle, e.handle]),
);
