import {fail} from '../../core/errors.js';
import {dictionary} from '../../core/state.js';
import {copyOf, givenData} from '../../graph/files.js';
import {registerFormat} from '../../graph/format.js';
import {GraphModel} from '../../graph/graph-model.js';
import {refuseImpostor} from '../../io/impostors.js';
import {refuseOtherFormat} from '../../io/other-formats.js';
import type {IOHandlerSync} from '../../io/types.js';
import {onnxFiles} from './files.js';
import {onnx} from './format.js';
import {dataFilesOf} from './reader.js';

type Bytes = ArrayBuffer | ArrayBufferView;

/** Opens an ONNX model without waiting, from its bytes and those of its data files by path. It copies them all. */
export function openOnnx(file: Bytes, dataFiles?: Record<string, Bytes>): GraphModel<IOHandlerSync> {
  const modelTopology = copyOf(file);
  const bytes = new Uint8Array(modelTopology);
  if (!onnxFiles.recognizes(bytes)) {
    refuseOtherFormat('the given data', bytes);
    refuseImpostor('the given data', bytes, 'a model');
  }
  registerFormat(onnx);
  const externalData = dictionary<ArrayBuffer>();
  for (const path of dataFilesOf(bytes))
    externalData[path] = copyOf(
      givenData(dataFiles, path) ?? fail(`the model's data file ${path} was not given.`),
    );
  const model = new GraphModel<IOHandlerSync>({
    load: () => ({format: onnx.name, modelTopology, externalData}),
  });
  model.load();
  return model;
}
