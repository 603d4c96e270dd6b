import {gradient} from '../core/gradient-registry.js';
import {OnesLike, ZerosLike} from '../kernels/filling.js';

export const zerosLikeGradient = gradient(ZerosLike, {});

export const onesLikeGradient = gradient(OnesLike, {});
