import type {FileFormat} from '../../graph/files.js';
import {hasIdentifier} from './identifier.js';

export const tfliteFiles: FileFormat = {
  extension: '.tflite',
  recognizes: hasIdentifier,
  load: async () => (await import('./format.js')).tflite,
};
