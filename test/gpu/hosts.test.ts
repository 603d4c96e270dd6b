import {describe} from 'vitest';
import {noBrowser} from '../browser/harness/index.mjs';
import {launchGpuBrowser} from './browser.mjs';
import {describeHosting} from './every-browser.js';

describe.skipIf(noBrowser)('in Chromium', () => describeHosting(launchGpuBrowser, 'webgpu'));
