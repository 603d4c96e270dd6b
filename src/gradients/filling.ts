import {gradient} from '../core/gradient-registry.js';
import {OnesLike, ZerosLike} from '../contracts/filling.js';

export const zerosLikeGradient = gradient(ZerosLike, {});

export const onesLikeGradient = gradient(OnesLike, {});
