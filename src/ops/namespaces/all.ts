// Written by scripts/write-lists.mjs.
export {};
