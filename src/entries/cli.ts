// The `tenon` command.
import './backend-native.js';
import './index.js';

import {main} from '../cli/program.js';

void main();
