// `tenonjs/data`: datasets. In `tenonjs` these are the members of `tf.data`.
export {API_LEVEL as version_data} from '../core/version.js';
export {array, func, generator, zip} from '../data/creation.js';
export {type ColumnConfig, csv, type CSVConfig, CSVDataset} from '../data/csv/dataset.js';
export {Dataset} from '../data/dataset.js';
export {microphone, type MicrophoneConfig} from '../data/microphone.js';
export {FileDataSource, URLDataSource} from '../data/sources.js';
export {TextLineDataset} from '../data/text-lines.js';
export {webcam, type WebcamConfig} from '../data/webcam.js';
