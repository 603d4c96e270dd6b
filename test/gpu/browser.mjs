import {dirname} from 'node:path';
import {launchChromium, openPage} from '../browser/harness/index.mjs';
import {photoValues} from '../models/catalogue.mjs';

export const GPU_BACKENDS = ['webgl', 'webgpu'];

/** Headless Chromium loses its WebGPU device at the first use of a canvas unless it composites with Vulkan too. */
export function launchGpuBrowser() {
  return launchChromium(
    process.env.TENON_GPU === 'hardware'
      ? ['--enable-gpu', '--enable-features=Vulkan']
      : ['--enable-features=Vulkan', '--use-vulkan=swiftshader', '--use-angle=swiftshader'],
  );
}

/** Opens a page of `modelRunner`, with the photo as the inputs of a model of the catalogue. */
export function openModel(browser, model, page = new URL('model.page.mjs', import.meta.url)) {
  const inputs = Object.entries(model.inputs).map(([name, input]) => ({
    name,
    ...input,
    values: Array.from(photoValues(input)),
  }));
  return openPage(page, {
    browser,
    files: {'/inputs.json': JSON.stringify(inputs)},
    folders: {'/models/': dirname(model.path)},
  });
}
