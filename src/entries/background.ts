// Part of the wasm backend: asynchronous runs on its workers.
import {runDetached} from '../backends/wasm/compile/detached.js';
import {installDetachedRuns} from '../backends/wasm/compile/executable.js';
import {ASSIST_SOURCE} from '../backends/wasm/runtime/background.js';
import {installAssistance} from '../backends/wasm/runtime/threads.js';

installAssistance(ASSIST_SOURCE);
installDetachedRuns(runDetached);
