// A user's project with a copy of the package in it. It lies among the peers, so that it finds the tools, Tenon's
// dependencies and the real TensorFlow.js as if it had installed them.
import {execFile} from 'node:child_process';
import {cpSync, mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync} from 'node:fs';
import {dirname, join} from 'node:path';
import * as tf from 'tenonjs';
import {afterAll, beforeAll} from 'vitest';
import {launchChromium, serve} from '../browser/harness/index.mjs';
import {artifacts, floats, node, placeholder} from '../graph/build.js';
import {ensureBuilt, ROOT} from '../support/built.js';

const PEERS = join(ROOT, 'peers/builds');
const QUIET = {NEXT_TELEMETRY_DISABLED: '1', DENO_NO_UPDATE_CHECK: '1', DO_NOT_TRACK: '1', NO_COLOR: '1'};

/** The environment of a user's shell, in which no tool calls home. */
export const ENVIRONMENT = {
  ...process.env,
  ...QUIET,
  NODE_ENV: undefined,
  TEST: undefined,
  VITEST: undefined,
};

export const toolPath = (path: string) => join(PEERS, 'node_modules', path);

/** A program from the one package in a scope that npm has installed for this system. */
export const binaryIn = (scope: string, path: string) =>
  join(toolPath(scope), readdirSync(toolPath(scope))[0], path);

const RECIPES = readFileSync(join(ROOT, 'docs/recipes.md'), 'utf8').split(/^#+ /m);

/** What a heading of the page of recipes has. */
export const recipe = (heading: string) =>
  filesAndCommands(RECIPES.find((text) => text.startsWith(`${heading}\n`))!);

/** The files of some Markdown, each named by its first line, and its commands. */
export function filesAndCommands(section: string) {
  const files = [...section.matchAll(/^```\w+\n(?:\/\/|<!--) (\S+).*?\n(.*?)^```$/gms)];
  const commands = [...section.matchAll(/^```sh\n(.*?)\n```$/gms)].flatMap(([, lines]) => lines.split('\n'));
  return {
    files: Object.fromEntries(files.map(([, name, code]) => [name, code])),
    commands: commands.map((line) => line.split(' ')),
  };
}

export const appSource = (name: string) => readFileSync(new URL(`apps/${name}`, import.meta.url), 'utf8');

/** The project has `predict.js`, and in `public/model` a graph model that gives 3a + 4b for a row [a, b]. */
export function makeProject() {
  ensureBuilt();
  mkdirSync(join(PEERS, '.cache'), {recursive: true});
  const folder = mkdtempSync(join(PEERS, '.cache/project-'));
  const path = (name: string) => join(folder, name);
  const write = (files: Record<string, string>) => {
    for (const [name, text] of Object.entries(files)) {
      mkdirSync(dirname(path(name)), {recursive: true});
      writeFileSync(path(name), text);
    }
  };
  /** Runs a program in the project, and gives what it prints. It fails with that unless the program succeeds. */
  const run = (command: string, ...args: string[]) =>
    new Promise<{stdout: string; stderr: string}>((resolve, reject) =>
      execFile(command, args, {cwd: folder, env: ENVIRONMENT, maxBuffer: 1e8}, (error, stdout, stderr) => {
        const printed = `${stdout}${stderr}`.replace(/^(.{300}).+$/gm, '$1…');
        return error
          ? reject(new Error(`${command} ${args.join(' ')}\n${printed}`))
          : resolve({stdout, stderr});
      }),
    );

  beforeAll(async () => {
    for (const name of ['package.json', 'dist', 'metadata'])
      cpSync(join(ROOT, name), path(`node_modules/tenonjs/${name}`), {recursive: true});
    const manifest = {type: 'module', dependencies: {tenonjs: '*'}};
    write({...recipe('Recipes').files, 'package.json': JSON.stringify(manifest)});
    const nodes = [placeholder('x', 'float32', [-1, 2]), node('y', 'MatMul', ['x', 'weights'])];
    const weights = {weights: floats([[3], [4]])};
    await tf.loadGraphModelSync(tf.io.fromMemorySync(artifacts(nodes, weights))).save(path('public/model'));
  });
  afterAll(() => rmSync(folder, {recursive: true}));

  return {
    folder,
    path,
    write,
    run,
    node: (...args: string[]) => run(process.execPath, ...args),
    tenon: (...args: string[]) => run(process.execPath, 'node_modules/tenonjs/dist/node/cli.cjs', ...args),
    /** All the JavaScript in a folder. */
    codeIn: (name: string) =>
      readdirSync(path(name), {recursive: true, encoding: 'utf8'})
        .filter((file) => /\.m?js$/.test(file))
        .map((file) => readFileSync(join(path(name), file), 'utf8'))
        .join('\n'),
  };
}

/** Opens a page, and gives what `read` finds there. An uncaught error fails it. */
export async function visit(url: string, read: (page: any) => Promise<unknown>) {
  const browser = await launchChromium();
  try {
    const page = await browser.newPage();
    page.setDefaultTimeout(0);
    const failure = new Promise((_, reject) => page.on('pageerror', reject));
    return (
      await Promise.all([Promise.race([read(page), failure]), page.goto(url, {waitUntil: 'commit'})])
    )[0];
  } finally {
    await browser.close();
  }
}

/** Serves a folder, with the models of the project that holds it, and gives the first value that its page logs. */
export async function loggedBy(site: string) {
  const server = await serve({
    folders: {'/model/': join(site, '../public/model'), '/': site},
    isolated: true,
  });
  try {
    return await visit(server.url, async (page) => {
      const message = await page.waitForEvent('console', (each: any) => each.type() === 'log');
      return message.args()[0].jsonValue();
    });
  } finally {
    await server.close();
  }
}
