import {CompositeArrayBuffer} from '../io/composite-array-buffer.js';
import {Dataset} from './dataset.js';
import {LazyIterator} from './lazy-iterator.js';
import type {DataSource} from './sources.js';
import {END} from './stages.js';

const [LINE_FEED, CARRIAGE_RETURN] = [10, 13];

/** The bytes of each line with its end, many at a time. Bytes with a zero among them, as in UTF-16, stay whole. */
async function* cutAtLineEnds(chunks: LazyIterator<Uint8Array>): AsyncGenerator<Uint8Array[]> {
  let held: Uint8Array[] = [];
  let mayCut = true;
  const join = (parts: Uint8Array[]): Uint8Array =>
    parts.length === 1
      ? parts[0]
      : new CompositeArrayBuffer(parts).view(
          0,
          parts.reduce((sum, {length}) => sum + length, 0),
        );
  for await (const chunk of chunks) {
    const lines: Uint8Array[] = [];
    let start = 0;
    mayCut &&= !chunk.includes(0);
    for (let at = 0; mayCut && at < chunk.length; at++) {
      if (chunk[at] !== LINE_FEED && (chunk[at] !== CARRIAGE_RETURN || chunk[at + 1] === LINE_FEED)) continue;
      lines.push(join([...held, chunk.subarray(start, (start = at + 1))]));
      held = [];
    }
    if (start < chunk.length) held.push(chunk.slice(start));
    yield lines;
  }
  if (held.length > 0) yield [join(held)];
}

/** The lines of a source, many at a time. They end in LF or CRLF, and in a lone CR only if the first one does. */
export async function readLines(source: DataSource): Promise<LazyIterator<string[]>> {
  const {decodeText} = await import('./decoding.js');
  const chunks = LazyIterator.from(await source.iterator());
  const pieces = cutAtLineEnds(chunks);
  let rest = '';
  let ending: RegExp | undefined;
  const next = async (): Promise<IteratorResult<string[]>> => {
    const {value, done} = await pieces.next();
    if (done && rest === '') return END;
    const added = done ? '\n' : value.map(decodeText).join('');
    if (added === '') return {value: [], done: false};
    const text = rest + added;
    // A CR at the very end waits, since an LF may follow it.
    const first = /\r*\n|\r+(?=[^\r])/.exec(text)?.[0];
    if (first) ending ??= first.endsWith('\n') ? /\r?\n/ : /\r?\n|\r(?!$)/;
    const lines = ending ? text.split(ending) : [text];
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
