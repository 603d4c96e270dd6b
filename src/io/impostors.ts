// The files that most often arrive in place of a model's own.
import {fail} from '../core/errors.js';

/** How many bytes at the start of a file tell whether it is an impostor. */
export const HEAD_LENGTH = 256;

/** Refuses a file that starts as a web page or a Git LFS pointer does. */
export function refuseImpostor(name: string, head: Uint8Array | string, expected: string): void {
  const text = typeof head === 'string' ? head : new TextDecoder().decode(head.subarray(0, HEAD_LENGTH));
  if (/^\s*<(!doctype html|!-- |(html|head|body)[\s>])/i.test(text)) {
    fail(`${name} is an HTML page, not ${expected}. Does the server answer unknown paths with index.html?`);
  }
  if (text.startsWith('version https://git-lfs')) {
    fail(`${name} is a Git LFS pointer, not ${expected}. Fetch the file with \`git lfs pull\`.`);
  }
}
