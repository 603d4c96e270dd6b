export * as tfjs from '@tensorflow/tfjs-core';
export * as tf from 'tenonjs/core';

/** A model of one weight, as artifacts. */
export function artifacts(values: number[] | Float32Array) {
  return {
    modelTopology: {name: 'tøpology'},
    format: 'layers-model',
    userDefinedMetadata: {labels: ['a']},
    weightSpecs: [{name: 'w', shape: [values.length], dtype: 'float32'}],
    weightData: Float32Array.from(values).buffer,
  };
}

/** Artifacts in a form that can leave the page. */
export function summary({modelTopology, format, userDefinedMetadata, weightData}) {
  const values = [weightData].flat().flatMap((buffer) => [...new Float32Array(buffer)]);
  return {modelTopology, format, userDefinedMetadata, values};
}
