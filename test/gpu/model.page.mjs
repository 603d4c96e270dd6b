import * as tf from 'tenonjs';
import {modelRunner} from './model-runner.mjs';

export const {load, time, outputs} = modelRunner(tf);
