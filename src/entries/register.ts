// `node --import tenonjs/register app.js` runs a program written for TensorFlow.js on Tenon.
import {installSwap} from '../node/swap-hooks.js';
import {SWAP_TABLE} from '../node/swap-table.js';

installSwap(SWAP_TABLE);
