// Every entry loads this first in Node.js. It installs what needs files, workers or machine code.
import {installTargetChooser} from '../backends/wasm/backend.js';
import {installFileOpener} from '../data/sources.js';
import {enableFileFormats} from '../formats/loading.js';
import {installFileSystem} from '../io/routers.js';
import {enableKerasFiles} from '../layers/keras/enable.js';
import {registerCallbackConstructor} from '../layers/training/callbacks.js';
import {fileSystem} from '../node/files/handler.js';
import {openFile} from '../node/files/opening.js';
import {kerasDisk} from '../node/keras-files.js';
import {chooseSettings, registerTargetFlag} from '../node/machine-code/choice.js';
import {ProgressBar} from '../node/progress-bar.js';

installFileSystem(fileSystem);
installFileOpener(openFile);
enableFileFormats();
enableKerasFiles(kerasDisk);
registerCallbackConstructor(1, ProgressBar);
registerTargetFlag();
installTargetChooser(chooseSettings);
