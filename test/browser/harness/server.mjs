// A loopback server for tests.
import {once} from 'node:events';
import {readFile} from 'node:fs/promises';
import {createServer} from 'node:http';
import {extname, join, normalize} from 'node:path';

const TYPES = {
  '.css': 'text/css',
  '.html': 'text/html',
  '.jpg': 'image/jpeg',
  '.js': 'text/javascript',
  '.json': 'application/json',
  '.mjs': 'text/javascript',
  '.png': 'image/png',
  '.svg': 'image/svg+xml',
  '.wasm': 'application/wasm',
};

/**
 * Starts a server, and gives its `url`, the `requests` that it has had, and `close`.
 * - `files`: the text or bytes at each path, such as `{'/a.json': '{}'}`. It may change while the server runs.
 * - `folders`: the folder under each prefix, such as `{'/models/': folder}`.
 * - `isolated`: sends the headers of cross-origin isolation, which shared memory needs.
 * - `csp`: a content security policy.
 */
export async function serve({files = {}, folders = {}, isolated = false, csp} = {}) {
  const headers = {
    ...(isolated && {
      'Cross-Origin-Opener-Policy': 'same-origin',
      'Cross-Origin-Embedder-Policy': 'require-corp',
    }),
    ...(csp && {'Content-Security-Policy': csp}),
  };
  const contentsOf = (path) => {
    const prefix = Object.keys(folders).find((each) => path.startsWith(each));
    if (Object.hasOwn(files, path) || !prefix) return files[path];
    return readFile(join(folders[prefix], normalize(`/${path.slice(prefix.length)}`))).catch(() => undefined);
  };
  const requests = [];
  const server = createServer(async (request, response) => {
    requests.push(request.url);
    const path = decodeURIComponent(request.url.split('?')[0]).replace(/\/$/, '/index.html');
    const body = await contentsOf(path);
    const type = TYPES[extname(path)] ?? 'application/octet-stream';
    response.writeHead(body === undefined ? 404 : 200, {...headers, 'Content-Type': type}).end(body);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return {
    url: `http://127.0.0.1:${server.address().port}`,
    requests,
    close: () => new Promise((resolve) => server.close(resolve).closeAllConnections()),
  };
}
