import {fail} from '../../../core/errors.js';
import type {Tensor} from '../../../core/tensor.js';
import {add} from '../../../ops/arithmetic.js';
import {factory, withOptions} from '../../engine/built-in.js';
import {choice, dataFormat, or, perAxis, positive} from '../../engine/options.js';
import type {Kwargs, Shape} from '../../engine/types.js';
import {type Convolve, type Pass, spansOf} from '../convolution/family.js';
import {convolve2D, convolve3D} from '../convolution/plain.js';
import {fromChannelsLast, imageOf, shapeOf, toChannelsLast, windowCounts} from '../spatial.js';
import type {Stepper} from './cell.js';
import {MemoryCell} from './cells.js';
import {withCell} from './rnn.js';

export class ConvLSTM2DCell extends withOptions(MemoryCell, (rank) => ({
  filters: positive,
  kernelSize: perAxis(rank),
  padding: choice('valid', 'same'),
  dataFormat,
  dilationRate: or(perAxis(rank), 1),
  strides: or(perAxis(rank), 1),
})) {
  static override className = 'ConvLSTM2DCell';
  static override rank = 2;
  protected readonly convolve: Convolve = convolve2D;

  get stateSize(): number[] {
    return [this.filters, this.filters];
  }

  override stateShapes(shape: Shape): Shape[] {
    const spans = spansOf(this.kernelSize, this.dilationRate);
    const lengths = windowCounts(imageOf(shape, this.dataFormat).lengths, spans, this.strides, this.padding);
    return this.stateSize.map((channels) => shapeOf(shape[0], {lengths, channels}, this.dataFormat));
  }

  protected override buildFor(shape: Shape): void {
    const {kernelSize, filters} = this;
    const channels =
      imageOf(shape, this.dataFormat).channels ?? fail('the number of channels of its input must be known.');
    this.addKernels([...kernelSize, channels, 4 * filters], [...kernelSize, filters, 4 * filters]);
    this.addBias(filters);
  }

  begin(kwargs: Kwargs): Stepper {
    const [dropInput, dropState] = this.dropouts(kwargs);
    const {dataFormat: format, rank} = this;
    const convolve = (x: Tensor, kernel: Tensor, pass: Omit<Pass, 'activation'>): Tensor =>
      fromChannelsLast(
        this.convolve(toChannelsLast(x, format), kernel, {...pass, activation: 'linear'}),
        format,
      );
    const ones = this.strides.map(() => 1);
    return {
      project: (x) => {
        const pass = {
          strides: this.strides,
          dilations: this.dilationRate,
          pad: this.padding,
          bias: this.bias?.read(),
        };
        const gates = convolve(
          dropInput(x).reshape([-1, ...x.shape.slice(-1 - rank)]),
          this.kernel.read(),
          pass,
        );
        return gates.reshape([...x.shape.slice(0, -1 - rank), ...gates.shape.slice(1)]);
      },
      step: (x, [state, memory]) => {
        const recalled = convolve(dropState(state), this.recurrentKernel.read(), {
          strides: ones,
          dilations: ones,
          pad: 'same',
        });
        return this.remember(add(recalled, x), memory, format === 'channelsLast' ? -1 : 1);
      },
    };
  }
}

class ConvLSTM1DCell extends ConvLSTM2DCell {
  static override rank = 1;
}

class ConvLSTM3DCell extends ConvLSTM2DCell {
  static override rank = 3;
  protected override readonly convolve = convolve3D;
}

export class ConvLSTM1D extends withCell(ConvLSTM1DCell) {
  static override className = 'ConvLSTM1D';
}

export class ConvLSTM2D extends withCell(ConvLSTM2DCell) {
  static override className = 'ConvLSTM2D';
}

export class ConvLSTM3D extends withCell(ConvLSTM3DCell) {
  static override className = 'ConvLSTM3D';
}

/** One step of `convLstm2d`. */
export const convLstm2dCell = factory(ConvLSTM2DCell);
/** An LSTM over sequences of images, whose kernels convolve. */
export const convLstm2d = factory(ConvLSTM2D);
/** `convLstm2d` for sequences of sequences. */
export const convLstm1d = factory(ConvLSTM1D);
/** `convLstm2d` for sequences of volumes. */
export const convLstm3d = factory(ConvLSTM3D);
