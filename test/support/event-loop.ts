// A worker that does not reach its event loop for a minute fails the run, as a file of synchronous tests would.
import {setImmediate} from 'node:timers/promises';
import {afterEach} from 'vitest';

afterEach(() => setImmediate());
