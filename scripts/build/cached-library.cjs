// Loads library.cjs, from the bytecode that the build has stored if that is for this very V8.
'use strict';
const {existsSync, readFileSync, writeFileSync} = require('node:fs');
const {join} = require('node:path');
const {Script} = require('node:vm');

const cacheFile = join(__dirname, `library-${process.versions.v8}-${process.platform}-${process.arch}.cache`);

/** Runs library.cjs as Node.js would, but for a last argument that stands in for `import()`. */
function runLibrary(cachedData) {
  const filename = join(__dirname, 'library.cjs');
  const source = `(function (module, require, __filename, importModule) {${readFileSync(filename, 'latin1')}\n})`;
  const script = new Script(source, {filename, cachedData});
  script.runInThisContext()(module, require, filename, (name) => import(name));
  return script;
}

// Test runners such as Jest load modules themselves, in a realm of their own, which a script would leave.
const isNodesLoader = module.constructor === require('node:module');
if (require.main === module && process.argv[2] === '--write-cache') {
  // The build runs this file with a rehearsal, so that the cache also holds the functions that a first run compiles.
  const script = runLibrary();
  const rehearse = module.require(process.argv[3]);
  rehearse(require('./index.cjs')).then(() => writeFileSync(cacheFile, script.createCachedData()));
} else if (isNodesLoader && existsSync(cacheFile)) runLibrary(readFileSync(cacheFile));
else module.exports = require('./library.cjs');
