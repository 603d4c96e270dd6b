import 'tenonjs/layers/keras';

export * as tf from 'tenonjs';
