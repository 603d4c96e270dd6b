import {Dataset} from './dataset.js';
import {LazyIterator} from './lazy-iterator.js';
import type {DataSource} from './sources.js';
import {END} from './stages.js';

const [LINE_FEED, CARRIAGE_RETURN] = [10, 13];

/** UTF-8 as text. A line that is not UTF-8 is read as Windows-1252, in which spreadsheets save. */
function decodeLines(bytes: Uint8Array): string {
  try {
    return new TextDecoder('utf-8', {fatal: true}).decode(bytes);
  } catch {
    const cut = bytes.lastIndexOf(LINE_FEED, bytes.length >> 1) + 1 || bytes.indexOf(LINE_FEED) + 1;
    // Some versions of Node.js decode Windows-1252 as Latin-1 unless told that more will follow.
    if (cut === 0 || cut === bytes.length)
      return new TextDecoder('windows-1252').decode(bytes, {stream: true});
    return decodeLines(bytes.subarray(0, cut)) + decodeLines(bytes.subarray(cut));
  }
}

/** Bytes as pieces of text. UTF-16 is known by its byte order mark. */
async function* decode(chunks: LazyIterator<Uint8Array>): AsyncGenerator<string> {
  let held = new Uint8Array(0);
  let wide: TextDecoder | null | undefined;
  for await (const chunk of chunks) {
    const bytes = new Uint8Array(held.length + chunk.length);
    bytes.set(held);
    bytes.set(chunk, held.length);
    if (wide === undefined && bytes.length >= 2) {
      const encoding = {'255,254': 'utf-16le', '254,255': 'utf-16be'}[`${bytes.subarray(0, 2)}`];
      wide = encoding ? new TextDecoder(encoding) : null;
    }
    const end = wide
      ? bytes.length
      : Math.max(bytes.lastIndexOf(LINE_FEED), bytes.lastIndexOf(CARRIAGE_RETURN)) + 1;
    yield wide ? wide.decode(bytes, {stream: true}) : decodeLines(bytes.subarray(0, end));
    held = bytes.subarray(end);
  }
  yield decodeLines(held);
}

/** The lines of a source, many at a time. They may end in LF, CRLF or CR. */
export async function readLines(source: DataSource): Promise<LazyIterator<string[]>> {
  const chunks = LazyIterator.from(await source.iterator());
  const pieces = decode(chunks);
  let rest = '';
  const next = async (): Promise<IteratorResult<string[]>> => {
    const {value, done} = await pieces.next();
    if (done && rest === '') return END;
    // A CR at the very end waits, since an LF may follow it.
    const lines = (rest + (done ? '\n' : value)).split(/\r\n|\n|\r(?!$)/);
    rest = lines.pop() as string;
    return {value: lines, done: false};
  };
  return new LazyIterator(next, () => chunks.return()).serial();
}

/** The lines of a text. */
export class TextLineDataset extends Dataset<string> {
  constructor(protected readonly input: DataSource) {
    super();
  }

  async iterator(): Promise<LazyIterator<string>> {
    return (await readLines(this.input)).flatmap((lines) => lines);
  }
}
