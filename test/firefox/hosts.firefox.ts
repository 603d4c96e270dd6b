import {describe, it} from 'vitest';
import {launchFirefox, noFirefox} from '../browser/harness/index.mjs';
import {describeHosting, expectNoiseNoticed} from '../gpu/every-browser.js';

it.skipIf(noFirefox)('Firefox that resists fingerprinting gets wasm, and reads no wrong value', async () => {
  const browser = await launchFirefox({'privacy.resistFingerprinting': true});
  await expectNoiseNoticed(browser, false).finally(browser.close);
});

describe.skipIf(noFirefox)('in Firefox', () => describeHosting(launchFirefox, 'webgl'));
