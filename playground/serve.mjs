// `npm run playground [-- port]`: serves the playground to this computer, and bundles the models that it is given.
import {createServer} from 'node:http';
import {extname} from 'node:path';
import {makeSite, measureBundle} from './site.mjs';

const TYPES = {
  '.html': 'text/html',
  '.css': 'text/css',
  '.js': 'text/javascript',
  '.json': 'application/json',
};
/** Threads need a page that is isolated from other origins. */
const ISOLATION = {
  'Cross-Origin-Opener-Policy': 'same-origin',
  'Cross-Origin-Embedder-Policy': 'require-corp',
};

const site = await makeSite({canBundle: true});

async function bundleUpload(request) {
  const form = await new Response(request, {
    headers: {'Content-Type': request.headers['content-type']},
  }).formData();
  const files = {};
  for (const [field, file] of form)
    if (field.startsWith('file/'))
      files[decodeURIComponent(field.slice('file/'.length))] = Buffer.from(await file.arrayBuffer());
  return measureBundle(files, '--model', form.get('main'));
}

async function answer(request) {
  const {host, origin} = request.headers;
  // Another site must not reach this server, by a form or by a name of its own that leads here.
  if (!/^(localhost|127\.0\.0\.1)(:\d+)?$/.test(host) || (origin && origin !== `http://${host}`))
    return [403];
  const name = new URL(request.url, `http://${host}`).pathname.slice(1) || 'index.html';
  if (request.method === 'POST' && name === 'bundle')
    return [200, JSON.stringify(await bundleUpload(request)), '.json'];
  return Object.hasOwn(site, name) ? [200, site[name], extname(name)] : [404];
}

const server = createServer(async (request, response) => {
  const [status, body, extension] = await answer(request).catch(() => [400]);
  response
    .writeHead(status, {...ISOLATION, 'Content-Type': TYPES[extension] ?? 'application/octet-stream'})
    .end(body);
});
server.on('error', ({message}) => {
  console.error(`${message}. To use another port: npm run playground -- 8080`);
  process.exitCode = 1;
});
server.listen(Number(process.argv[2] ?? 4173), '127.0.0.1', () =>
  console.log(`The playground is at http://127.0.0.1:${server.address().port}/`),
);
