// `tenonjs/bundler`: the plugin for Vite, Rollup, Rolldown, webpack, Rspack and esbuild.
// It runs each model once, to see which of the wasm backend's shortcuts a bundle needs.
import './index.js';

export {tenon} from '../bundler/plugin/index.js';
export type {PluginOptions} from '../bundler/plugin/session.js';
