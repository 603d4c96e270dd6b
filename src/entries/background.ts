// Part of the wasm backend: asynchronous runs on its workers.
import {runDetached} from '../backends/wasm/compile/detached.js';
import {installAsynchrony} from '../backends/wasm/runtime/asynchrony.js';
import {ASSIST_SOURCE} from '../backends/wasm/runtime/background.js';

installAsynchrony({assist: ASSIST_SOURCE, runDetached});
