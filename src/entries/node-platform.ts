// Every entry loads this first in Node.js. It installs what needs files or workers.
import {installFileOpener} from '../data/sources.js';
import {installFileSystem} from '../io/routers.js';
import {fileSystem} from '../node/files/handler.js';
import {openFile} from '../node/files/opening.js';

installFileSystem(fileSystem);
installFileOpener(openFile);
