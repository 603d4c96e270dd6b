// `node --import tenonjs/register/onnxruntime app.js` runs a program written for ONNX Runtime on Tenon.
import {installSwap} from '../node/swap-hooks.js';
import {ONNX_RUNTIME_SWAPS} from '../node/swap-table.js';

installSwap(ONNX_RUNTIME_SWAPS);
