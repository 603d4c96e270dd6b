// `tenonjs/node`: everything in `tenonjs`, and what needs Node.js.
import './backend-native.js';

import {env} from '../core/flags.js';

export * as io from '../node/io-namespace.js';
export * as node from '../node/namespace.js';
export * from './index.js';

env().registerFlag('IMAGE_ALLOW_BOMBS', () => false);
