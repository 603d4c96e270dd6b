import '@tensorflow/tfjs-backend-cpu';
import '@tensorflow/tfjs-backend-webgl';
import '@tensorflow/tfjs-backend-webgpu';
import * as converter from '@tensorflow/tfjs-converter';
import * as core from '@tensorflow/tfjs-core';
import {modelRunner} from '../../test/gpu/model-runner.mjs';

export const {load, time} = modelRunner({...core, ...converter});
