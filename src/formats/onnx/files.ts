import type {FileFormat} from '../../graph/files.js';

/** ONNX has no signature, but every writer starts with the field `ir_version`, which is 3 or more. */
export const onnxFiles: FileFormat = {
  extension: '.onnx',
  recognizes: ([tag, version]) => tag === 8 && version >= 3 && version < 64,
  load: async () => (await import('./format.js')).onnx,
};
