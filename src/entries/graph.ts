// `tenonjs/graph`: graph models, in every format, run through the compiler.
import './compiler.js';
import './drafts.js';
import './format-tensorflow.js';

import {env} from '../core/flags.js';
import {MAX_LOOP_ITERATIONS} from '../graph/control/guards.js';
import {registerAccelerator} from '../graph/interpreter.js';
import {COMPILE_AFTER_RUNS, compiledStretches} from '../graph/stretches/cache.js';

export {deregisterOp, type GraphNode, type OpExecutor, registerOp} from '../graph/custom-ops.js';
export type {
  IAttrValue,
  INameAttrList,
  INodeDef,
  ITensor,
  ITensorShape,
} from '../formats/tensorflow/graph-def.js';
export {GraphModel} from '../graph/graph-model.js';
export {loadGraphModel, loadGraphModelSync} from '../formats/loading.js';

registerAccelerator(compiledStretches);
env().registerFlag('COMPILE_AFTER_RUNS', () => COMPILE_AFTER_RUNS);
env().registerFlag('GRAPH_MAX_LOOP_ITERATIONS', () => MAX_LOOP_ITERATIONS);
env().registerFlag('KEEP_INTERMEDIATE_TENSORS', () => false);
