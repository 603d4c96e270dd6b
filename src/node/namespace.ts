// The members of `tf.node`.
export {decodeBmp, decodeGif, decodeImage, decodeJpeg, decodePng} from './images/decode.js';
export {encodeJpeg, encodePng} from './images/encode.js';
export {summaryFileWriter} from './summaries/writer.js';
export {getMetaGraphsFromSavedModel} from './saved-model/meta-graphs.js';
export {getNumOfSavedModels, loadSavedModel} from './saved-model/saved-model.js';
export {tensorBoard} from './summaries/tensor-board.js';
