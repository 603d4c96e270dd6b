import type {FileFormat} from '../../graph/files.js';

/** ONNX has no signature, but every writer starts with the field `ir_version`, which is 3 or more, and then a later one. */
export const onnxFiles: FileFormat = {
  extension: '.onnx',
  recognizes: ([tag, version, next = 0x12]) => tag === 8 && version >= 3 && version < 64 && next >= 0x12,
  load: async () => (await import('./format.js')).onnx,
};
