import {Fill} from '../../../core/contracts.js';
import {OnesLike, ZerosLike} from '../../../contracts/filling.js';
import {implementFill} from '../forms.js';

export const fillKernel = implementFill(Fill, ({value}) => value);

export const zerosLikeKernel = implementFill(ZerosLike, () => 0);

export const onesLikeKernel = implementFill(OnesLike, () => 1);
