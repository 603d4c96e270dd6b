// Part of `tenonjs/graph`: drafts, for models whose shapes change.
import {drafterOf} from '../graph/sections/drafter.js';
import {registerDrafter} from '../graph/stretches/cache.js';

registerDrafter(drafterOf);
