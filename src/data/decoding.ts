// Loaded with the first text that is read, so that other programs do not pay for the library.
import {ensureString} from 'ensure-string';

/** UTF-8, UTF-16 with a byte order mark, or Windows-1252, in which spreadsheets save. */
export function decodeText(bytes: Uint8Array): string {
  const text = ensureString(bytes);
  if (text.length < bytes.length) return text;
  // Node.js 20 leaves the signs of Windows-1252, such as the euro, as control codes unless it is streaming.
  return text.replace(/[\x80-\x9f]/g, (code) =>
    new TextDecoder('windows-1252').decode(Uint8Array.of(code.charCodeAt(0)), {stream: true}),
  );
}
