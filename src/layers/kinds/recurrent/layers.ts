import {type ArgsFor, factory} from '../../engine/built-in.js';
import {GRUCell, LSTMCell, SimpleRNNCell} from './cells.js';
import {withCell} from './rnn.js';

export class SimpleRNN extends withCell(SimpleRNNCell) {
  static override className = 'SimpleRNN';
}

export class GRU extends withCell(GRUCell) {
  static override className = 'GRU';
}

export class LSTM extends withCell(LSTMCell) {
  static override className = 'LSTM';
}

export type SimpleRNNLayerArgs = ArgsFor<typeof SimpleRNN>;
export type GRULayerArgs = ArgsFor<typeof GRU>;
export type LSTMLayerArgs = ArgsFor<typeof LSTM>;

/** A fully connected recurrent layer. */
export const simpleRNN = factory(SimpleRNN);
/** A gated recurrent unit. */
export const gru = factory(GRU);
/** Long short-term memory. */
export const lstm = factory(LSTM);
