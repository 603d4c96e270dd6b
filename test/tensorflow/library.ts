import {findLibrary} from '../../src/backends/tensorflow/library/search.js';

/** For `describe.skipIf`. In CI a missing library is a failure. */
export const noLibrary = !findLibrary() && !process.env.CI;
