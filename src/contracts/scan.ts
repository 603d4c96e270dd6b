import {type Contract, kernel, like, type Traits} from '../core/contract.js';
import type {UnaryInputs} from '../core/contracts.js';
import {parseAxis} from '../core/shapes.js';
import {requireDataType} from './checks.js';
import {byParts} from './traits/by-parts.js';

export type ScanAttributes = {axis: number; exclusive?: boolean; reverse?: boolean};

function scan(name: string, traits?: Traits): Contract<UnaryInputs, ScanAttributes> {
  return kernel<UnaryInputs, ScanAttributes>(
    name,
    ({x}, {axis}) => {
      requireDataType(['float32', 'int32', 'complex64'], {x});
      parseAxis(axis, x.shape.length);
      return like(x);
    },
    traits,
  );
}

export const Cumsum = scan(
  'Cumsum',
  byParts<ScanAttributes>(({axis}, rank) => ({axis: parseAxis(axis, rank)})),
);

export const Cumprod = scan('Cumprod');
