// Part of `tenonjs/graph`: drafts, for models whose shapes change.
import {drafterOf} from '../graph/sections/drafts.js';
import {registerDrafter} from '../graph/stretches/cache.js';

registerDrafter(drafterOf);
