import {spawn} from 'node:child_process';
import {once} from 'node:events';
import {existsSync} from 'node:fs';
import {delimiter, join} from 'node:path';
import {requirePeer} from '../../../peers/index.mjs';

const COMMANDS = ['firefox-esr', 'firefox', 'firefox.exe'];

/** Vulkan's loader, and the libraries of which lavapipe needs newer ones than the system's. */
const PRELOADED = [
  'vulkan.so.1',
  'stdc++.so.6',
  'xcb.so.1',
  'xcb-dri3.so.0',
  'xcb-present.so.0',
  'wayland-client.so.0',
  'drm.so.2',
];

/** The browser that `TENON_FIREFOX` names, or else the one on the PATH, if there is one. */
const FIREFOX =
  process.env.TENON_FIREFOX ??
  COMMANDS.flatMap((name) => process.env.PATH.split(delimiter).map((folder) => join(folder, name))).find(
    existsSync,
  );

/** For `describe.skipIf`. In CI a missing browser is a failure. */
export const noFirefox = !FIREFOX && !process.env.CI;

/** What gives WebGPU a device in software, where `TENON_LAVAPIPE` is a conda-forge environment as in `.ci/run`. */
function softwareVulkan(prefix = process.env.TENON_LAVAPIPE) {
  return (
    prefix && {
      VK_ICD_FILENAMES: join(prefix, 'share/vulkan/icd.d/lvp_icd.x86_64.json'),
      LD_PRELOAD: PRELOADED.map((name) => join(prefix, `lib/lib${name}`)).join(' '),
    }
  );
}

/** On Linux, WebGL needs a display. */
async function startDisplay() {
  if (process.platform !== 'linux' || process.env.DISPLAY) return undefined;
  const server = spawn('Xvfb', ['-displayfd', '1', '-nolisten', 'tcp'], {
    stdio: ['ignore', 'pipe', 'ignore'],
  });
  await once(server, 'spawn');
  const [number] = await once(server.stdout, 'data');
  return {env: {DISPLAY: `:${parseInt(number)}`}, stop: () => server.kill()};
}

/** Starts Firefox with WebGL and WebGPU, for `openPage`. Playwright drives only its own build, so Puppeteer does. */
export async function launchFirefox(preferences = {}) {
  if (!FIREFOX) throw new Error('There is no Firefox on the PATH, and TENON_FIREFOX is not set.');
  const display = await startDisplay();
  try {
    const browser = await requirePeer('puppeteer-core').launch({
      browser: 'firefox',
      executablePath: FIREFOX,
      headless: false,
      protocolTimeout: 0,
      env: {...process.env, ...display?.env, ...softwareVulkan()},
      extraPrefsFirefox: {
        'webgl.force-enabled': true,
        'dom.webgpu.enabled': true,
        'gfx.webgpu.ignore-blocklist': true,
        'media.autoplay.default': 0,
        ...preferences,
      },
    });
    return {
      newContext: () => browser.createBrowserContext(),
      close: () => browser.close().finally(display?.stop),
    };
  } catch (error) {
    display?.stop();
    throw error;
  }
}
