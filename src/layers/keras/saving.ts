import type {SaveConfig, SaveResult} from '../../io/types.js';
import type {KerasModel} from '../saving/keras-file.js';
import type {KerasReaders} from './readers.js';

/** It has a file of its own, so that a bundle can leave out the writer. */
export async function saveKerasFile(
  readers: KerasReaders,
  model: KerasModel,
  target: string,
  config: SaveConfig,
): Promise<SaveResult> {
  return (await import('./writing/file.js')).writeKerasFile(readers, model, target, config);
}
