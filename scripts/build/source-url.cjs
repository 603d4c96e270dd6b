// Stands in for `import.meta.url` in the Node.js build, where it serves to find the package's files and dependencies.
'use strict';
const {existsSync} = process.getBuiltinModule('node:fs');
const {createRequire} = process.getBuiltinModule('node:module');
const {dirname, join} = process.getBuiltinModule('node:path');
const {pathToFileURL} = process.getBuiltinModule('node:url');

/** In an application's bundle `__dirname` is missing or made up, so the application is asked for its Tenon. */
function findPackage() {
  if (typeof __dirname === 'string' && existsSync(join(__dirname, 'source-url.cjs')))
    return join(__dirname, '../..');
  for (const application of [process.argv[1], join(process.cwd(), 'index.js')]) {
    try {
      return dirname(createRequire(application).resolve('tenonjs/package.json'));
    } catch {
      // The next place may have it.
    }
  }
  return process.cwd();
}

let folder;

/** The URL that a source file would have, so that relative paths mean the same in the source and in the build. */
module.exports = (file) => pathToFileURL(join((folder ??= findPackage()), file)).href;
