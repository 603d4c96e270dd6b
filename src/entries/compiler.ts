// `tenonjs/compiler`
import {usePasses} from '../compiler/optimize.js';
import * as passes from '../compiler/passes/optional.js';
import {pipelineOf} from '../compiler/pipeline.js';
import {PROGRAM_CACHE_BYTES} from '../compiler/program-cache.js';
import {env} from '../core/flags.js';

export {jit, type JitOptions, type Jitted} from '../compiler/jit.js';

usePasses(pipelineOf(passes));
env().registerFlag('COMPILE', () => true);
env().registerFlag('PROGRAM_CACHE_BYTES', () => PROGRAM_CACHE_BYTES);
