// Published models on Tenon's GPU backends and on TensorFlow.js's, side by side in Chromium.
// Options: --only a,b (any benchmark model), --all, --backend webgl|webgpu, --rounds n.
// The GPU is Chromium's software one unless TENON_GPU=hardware is set.
import {launchGpuBrowser, openModel} from '../test/gpu/browser.mjs';
import {chooseModels} from '../test/models/catalogue.mjs';
import {median, readOptions, startTable} from './timing.mjs';

/** The models that a software GPU runs in a few seconds. */
const SMALL = ['blazeface-front', 'emotion', 'facemesh', 'iris', 'selfie'];

const options = readOptions({all: {type: 'boolean'}, backend: {type: 'string'}, rounds: {type: 'string'}});
const models = chooseModels({...options, all: false}).filter(
  ({name}) => options.all || options.isFiltered || SMALL.includes(name),
);

/** The first run and the later ones of Tenon and of TensorFlow.js. A new browser has no shader in its caches. */
async function measure(backend, model) {
  const browser = await launchGpuBrowser();
  try {
    const pages = [
      await openModel(browser, model),
      await openModel(browser, model, new URL('gpu/tfjs.page.mjs', import.meta.url)),
    ];
    for (const {call} of pages) await call('load', backend, model.name);
    const runs = pages.map(() => []);
    for (let round = 0; round < 2 + Number(options.rounds ?? 5); round++) {
      for (const [index, {call}] of pages.entries()) runs[index].push(await call('time'));
    }
    await Promise.all(pages.map(({close}) => close()));
    return runs.map((all) => ({
      shaders: all.reduce((sum, {shaders}) => sum + shaders, 0),
      first: all[0].ms,
      dispatches: all.at(-1).dispatches,
      steady: median(all.slice(2).map(({ms}) => ms)),
    }));
  } finally {
    await browser.close();
  }
}

const gpu =
  process.env.TENON_GPU === 'hardware'
    ? 'the hardware GPU'
    : 'a software GPU, which says little about a real one';
for (const backend of options.backend ? [options.backend] : ['webgl', 'webgpu']) {
  const columns = [
    'model',
    'shaders (share)',
    'first result, ms (share)',
    'dispatches (share)',
    'steady run, ms (share)',
  ];
  const print = startTable(`${backend} on ${gpu}: Tenon / TensorFlow.js`, columns, 18);
  for (const model of models) {
    const [ours, theirs] = await measure(backend, model);
    const cell = (key) =>
      `${Math.round(ours[key])} / ${Math.round(theirs[key])} (${(ours[key] / theirs[key]).toFixed(2)})`;
    print([model.name, ...Object.keys(ours).map(cell)]);
  }
}
