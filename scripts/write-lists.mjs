// Writes each `all.ts`. The build, the lint and vitest do so by themselves.
import {writeLists} from './build/lists.mjs';

await writeLists();
