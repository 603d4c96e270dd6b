// The `tenon` command.
import './index.js';

import {main} from '../cli/program.js';

void main();
