import {Select} from '../contracts/logic.js';
import {where} from '../ops/logic.js';
import {broadcastGradient} from './shared/broadcast-gradient.js';

export const selectGradient = broadcastGradient(Select, {
  t: (dy, {condition}) => where(condition, dy, 0),
  e: (dy, {condition}) => where(condition, 0, dy),
});
