// Every entry loads this first in Node.js. It installs what needs files or workers.
export {};
