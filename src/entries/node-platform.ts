// Every entry loads this first in Node.js. It installs what needs files or workers.
import {installFileSystem} from '../io/routers.js';
import {fileSystem} from '../node/files/handler.js';

installFileSystem(fileSystem);
