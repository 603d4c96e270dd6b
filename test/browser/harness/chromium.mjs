import {existsSync} from 'node:fs';
import {delimiter, join} from 'node:path';
import {requirePeer} from '../../../peers/index.mjs';

const COMMANDS = ['chromium', 'chromium-browser', 'google-chrome', 'chrome.exe'];

/** The browser that `TENON_CHROMIUM` names, or else the one on the PATH, if there is one. */
export const CHROMIUM =
  process.env.TENON_CHROMIUM ??
  COMMANDS.flatMap((name) => process.env.PATH.split(delimiter).map((folder) => join(folder, name))).find(
    existsSync,
  );

/** For `describe.skipIf`. In CI a missing browser is a failure. */
export const noBrowser = !CHROMIUM && !process.env.CI;

/** Starts headless Chromium, with WebGL and WebGPU in software where there is no GPU. */
export function launchChromium(extraArguments = []) {
  if (!CHROMIUM) throw new Error('There is no Chromium on the PATH, and TENON_CHROMIUM is not set.');
  return requirePeer('playwright-core').chromium.launch({
    executablePath: CHROMIUM,
    args: ['--enable-unsafe-swiftshader', '--enable-unsafe-webgpu', '--disable-quic', ...extraArguments],
  });
}
