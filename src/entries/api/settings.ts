import {env} from '../../core/flags.js';

export {nextFrame} from '../../core/next-frame.js';
export {profile, type ProfileInfo, time, type TimingInfo} from '../../core/profiling.js';
export * from '../../core/settings.js';
export {
  version,
  API_LEVEL as version_converter,
  API_LEVEL as version_core,
  API_LEVEL as version_cpu,
  API_LEVEL as version_layers,
  API_LEVEL as version_webgl,
} from '../../core/version.js';

/** What `env()` returns. */
export const ENV = /* @__PURE__ */ env();
