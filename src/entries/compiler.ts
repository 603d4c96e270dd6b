// `tenonjs/compiler`
import {env} from '../core/flags.js';

export {jit, type JitOptions, type Jitted} from '../compiler/jit.js';

env().registerFlag('COMPILE', () => true);
