// `tenonjs/compiler`
import {usePasses} from '../compiler/optimize.js';
import {PIPELINE} from '../compiler/pipeline.js';
import {env} from '../core/flags.js';

export {jit, type JitOptions, type Jitted} from '../compiler/jit.js';

usePasses(PIPELINE);
env().registerFlag('COMPILE', () => true);
