import {describe} from 'vitest';
import {launchFirefox, noFirefox} from '../browser/harness/index.mjs';
import {describeHosting} from '../gpu/every-browser.js';

describe.skipIf(noFirefox)('in Firefox', () => describeHosting(launchFirefox, 'webgl'));
