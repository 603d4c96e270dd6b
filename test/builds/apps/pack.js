// `node pack.js <webpack or rspack> <config>`: a production build with the tool's defaults.
import {promisify} from 'node:util';

const [tool, config] = process.argv.slice(2);
const pack = tool === 'rspack' ? (await import('@rspack/core')).rspack : (await import('webpack')).default;
const {default: options} = await import(config);
const stats = await promisify(pack)({mode: 'production', ...options});
if (stats.hasErrors()) throw new Error(stats.toString('errors-only'));
