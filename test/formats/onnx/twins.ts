// Networks that are built twice with the same weights: from Keras's layers, and as PyTorch would export them to ONNX.
import type * as Tenon from 'tenonjs';
import {floats, type Node, node, onnxFile, type Value} from './build.js';

/** A tensor in both: the name of an ONNX value, and a symbolic tensor. */
type Both = [name: string, symbol: Tenon.SymbolicTensor];

class Twins {
  readonly nodes: Node[] = [];
  readonly weights: Record<string, Value> = {};

  constructor(readonly tf: typeof Tenon) {}

  constant(value: Value): string {
    const name = `weight${Object.keys(this.weights).length}`;
    this.weights[name] = value;
    return name;
  }

  /** `convert` turns the layer's weights into the node's other inputs. */
  add(
    op: string,
    inputs: Both[],
    layer: Tenon.layers.Layer,
    attrs = {},
    convert = (weights: Tenon.Tensor[]) => weights,
    more: string[] = [],
  ): Both {
    const symbols = inputs.map(([, symbol]) => symbol);
    const symbol = layer.apply(symbols.length > 1 ? symbols : symbols[0]) as Tenon.SymbolicTensor;
    const names = inputs.map(([name]) => name);
    this.tf.tidy(() => {
      for (const weight of convert(layer.getWeights()))
        names.push(this.constant({type: 'float32', shape: weight.shape, values: weight.dataSync()}));
    });
    const name = `value${this.nodes.length}`;
    this.nodes.push(node(op, [...names, ...more].join(' '), name, attrs));
    return [name, symbol];
  }

  /** With no `filters` it is depthwise. */
  convolve(x: Both, filters: number | undefined, kernelSize: number, strides = 1): Both {
    const {conv2d, depthwiseConv2d} = this.tf.layers;
    const options = {kernelSize, strides, padding: 'same', biasInitializer: 'randomNormal'} as const;
    const [before, after] = [(kernelSize - strides) >> 1, (kernelSize - strides + 1) >> 1];
    const attrs = {
      strides: [strides, strides],
      pads: [before, before, after, after].map((pad) => Math.max(pad, 0)),
      group: filters ? 1 : x[1].shape[3],
    };
    const layer = filters
      ? conv2d({...options, filters, kernelInitializer: 'heNormal'})
      : depthwiseConv2d({...options, depthwiseInitializer: 'leCunUniform'});
    return this.add('Conv', [x], layer, attrs, ([kernel, bias]) => [
      kernel.transpose(filters ? [3, 2, 0, 1] : [2, 3, 0, 1]),
      bias,
    ]);
  }

  normalize(x: Both): Both {
    const layer = this.tf.layers.batchNormalization({
      gammaInitializer: this.tf.initializers.randomUniform({minval: 0.5, maxval: 1}),
      movingMeanInitializer: 'randomNormal',
    });
    return this.add('BatchNormalization', [x], layer, {epsilon: 1e-3});
  }

  relu(x: Both): Both {
    return this.add('Relu', [x], this.tf.layers.reLU());
  }

  relu6(x: Both): Both {
    return this.add(
      'Clip',
      [x],
      this.tf.layers.reLU({maxValue: 6}),
      {},
      undefined,
      [0, 6].map((bound) => this.constant(floats(bound))),
    );
  }

  sum(a: Both, b: Both): Both {
    return this.add('Add', [a, b], this.tf.layers.add());
  }

  pool(x: Both): Both {
    return this.add('MaxPool', [x], this.tf.layers.maxPooling2d({poolSize: 2}), {
      kernel_shape: [2, 2],
      strides: [2, 2],
    });
  }

  /** The mean of each channel, as an image of one pixel. */
  squeeze(x: Both): Both {
    const [name, symbol] = this.add('GlobalAveragePool', [x], this.tf.layers.globalAveragePooling2d({}));
    return [
      name,
      this.tf.layers.reshape({targetShape: [1, 1, x[1].shape[3]]}).apply(symbol) as Tenon.SymbolicTensor,
    ];
  }

  classify(x: Both): Both {
    const features = this.add('Flatten', [this.squeeze(x)], this.tf.layers.flatten());
    return this.add(
      'Gemm',
      [features],
      this.tf.layers.dense({units: 1000}),
      {transB: 1},
      ([kernel, bias]) => [kernel.transpose(), bias],
    );
  }
}

function mobileNet(net: Twins, x: Both, excites: boolean): Both {
  const unit = (y: Both, filters: number | undefined, size: number, stride = 1) =>
    net.normalize(net.convolve(y, filters, size, stride));
  x = net.relu6(unit(x, 32, 3, 2));
  for (const [expansion, filters, count, stride] of [
    [1, 16, 1, 1],
    [6, 24, 2, 2],
    [6, 32, 3, 2],
    [6, 64, 4, 2],
    [6, 96, 3, 1],
    [6, 160, 3, 2],
    [6, 320, 1, 1],
  ]) {
    for (let block = 0; block < count; block++) {
      const width = expansion * x[1].shape[3];
      let y = net.relu6(
        unit(expansion > 1 ? net.relu6(unit(x, width, 1)) : x, undefined, 3, block ? 1 : stride),
      );
      if (excites) {
        const logits = net.convolve(net.relu(net.convolve(net.squeeze(y), width / 4, 1)), width, 1);
        y = net.add(
          'Mul',
          [y, net.add('Sigmoid', [logits], net.tf.layers.activation({activation: 'sigmoid'}))],
          net.tf.layers.multiply(),
        );
      }
      y = unit(y, filters, 1);
      x = block ? net.sum(x, y) : y;
    }
  }
  return net.classify(net.relu6(unit(x, 1280, 1)));
}

function resNet(net: Twins, x: Both): Both {
  x = net.pool(net.relu(net.convolve(x, 64, 7, 2)));
  for (const [filters, stride] of [
    [64, 1],
    [64, 1],
    [128, 2],
    [128, 1],
    [256, 2],
    [256, 1],
    [512, 2],
    [512, 1],
  ]) {
    const y = net.convolve(net.relu(net.convolve(x, filters, 3, stride)), filters, 3);
    x = net.relu(net.sum(y, stride > 1 ? net.convolve(x, filters, 1, stride) : x));
  }
  return net.classify(x);
}

function uNet(net: Twins, x: Both, filters = 16): Both {
  const twice = (y: Both) => net.relu(net.convolve(net.relu(net.convolve(y, filters, 3)), filters, 3));
  const skip = twice(x);
  if (filters === 128) return skip;
  const scales = ['-', net.constant(floats([1, 1, 2, 2]))];
  const enlarged = net.add(
    'Resize',
    [uNet(net, net.pool(skip), 2 * filters)],
    net.tf.layers.upSampling2d({}),
    {},
    undefined,
    scales,
  );
  return twice(net.add('Concat', [skip, enlarged], net.tf.layers.concatenate(), {axis: 1}));
}

export const NETWORKS: Record<string, (net: Twins, x: Both) => Both> = {
  'mobilenet-v2': (net, x) => mobileNet(net, x, false),
  'mobilenet-se': (net, x) => mobileNet(net, x, true),
  'resnet-18': resNet,
  'u-net': (net, x) => net.convolve(uNet(net, x), 1, 1),
};

/** A network for square images of three channels. The side must be a multiple of 32. */
export function buildTwins(tf: typeof Tenon, name: string, side: number) {
  const net = new Twins(tf);
  const input = tf.input({shape: [side, side, 3]});
  const [output, symbol] = NETWORKS[name](net, ['x', input]);
  const {nodes, weights} = net;
  const file = onnxFile({inputs: {x: {shape: ['batch', 3, side, side]}}, outputs: [output], nodes, weights});
  return {file, layers: tf.model({inputs: input, outputs: symbol})};
}
