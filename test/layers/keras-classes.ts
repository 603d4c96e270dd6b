// The twins of the classes in fixtures/training/make.py.
import * as tf from 'tenonjs';
import {MultiHeadAttention} from 'tenonjs/layers/parts';

const dense = (units: number, activation?: string) => tf.layers.dense({units, activation});
const through = (x: any, layers: tf.layers.Layer[], kwargs = {}) =>
  layers.reduce((value, layer) => layer.apply(value, kwargs), x);

export class Block extends tf.layers.Layer {
  static className = 'Block';
  override traceable = true;
  att = new MultiHeadAttention({numHeads: 2, keyDim: 2});
  layerNorm = tf.layers.layerNormalization();
  ffn = tf.sequential({
    layers: [tf.layers.dense({units: 4, activation: 'tanh', inputShape: [3, 4]}), dense(4)],
  });
  shift: any;
  gain: any;

  override build() {
    this.shift = this.addWeight('shift', [4], 'float32', tf.initializers.zeros(), null, false);
    this.gain = this.addWeight('gain', [4], 'float32', tf.initializers.ones());
  }

  override call(inputs: any) {
    const [x] = [inputs].flat();
    const [y] = [through(x.add(this.att.apply([x, x])), [this.layerNorm, this.ffn])].flat();
    return y.mul(this.gain.read()).add(this.shift.read());
  }
}

export class Tower extends tf.layers.Layer {
  static className = 'Tower';
  override traceable = true;
  steps = [dense(4), tf.layers.batchNormalization(), dense(4)];
  heads = {left: dense(4), right: dense(4)};
  grid = [[dense(4)], [dense(4)]];
  block = new Block();

  override call(inputs: any, {training}: any) {
    const x = through(inputs, this.steps, {training});
    const difference = through(x, [this.heads.left]).sub(through(x, [this.heads.right]));
    return through(difference, [...this.grid.flat(), this.block]);
  }
}

export class Cell extends tf.layers.RNNCell {
  static className = 'Cell';
  stateSize = 2;
  mix = dense(2, 'tanh');

  override call(inputs: any) {
    const output = this.mix.apply(tf.concat(inputs, -1)) as tf.Tensor;
    return [output, output];
  }
}

export class Net extends tf.LayersModel {
  static override className = 'Net';

  constructor({name}: any) {
    const [top, bottom, middle] = [dense(4), dense(4, 'tanh'), dense(4, 'tanh')];
    const inputs = tf.input({shape: [4]});
    super({name, inputs, outputs: through(inputs, [bottom, middle, top])});
    Object.assign(this, {top, bottom, middle});
  }
}

for (const Class of [Block, Tower, Cell, Net]) tf.serialization.registerClass(Class as any);
