import {HardSigmoidActivation} from '../activations/functions.js';
import type {Layer} from '../engine/layer.js';

/** Of a cell with the steep hard sigmoid of TensorFlow.js: what each gate's columns are multiplied by, for Keras 3's to give the same. */
export function gateScales(layer: Layer): number[] | undefined {
  if ((layer as {recurrentActivation?: unknown}).recurrentActivation instanceof HardSigmoidActivation)
    return 'resetAfter' in layer ? [1.2, 1.2, 1] : [1.2, 1.2, 1, 1.2];
}
