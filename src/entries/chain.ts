// `tenonjs/chain`: adds the chained methods to `Tensor`.
import {installMethods} from '../chain/install.js';
import * as methods from '../chain/all.js';
import '../chain/types.js';

installMethods(methods);
