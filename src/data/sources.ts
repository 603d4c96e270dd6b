import {fail, messageOf} from '../core/errors.js';
import {env} from '../core/flags.js';
import {LazyIterator} from './lazy-iterator.js';
import {END} from './stages.js';

export type FileElement = File | Blob | Uint8Array;

export interface FileChunkIteratorOptions {
  /** The byte at which to start. */
  offset?: number;
  /** How many bytes to read at a time. */
  chunkSize?: number;
}

let openFile: ((location: string) => Promise<FileElement>) | undefined;

/** Makes paths and `file://` URLs work, where there is a file system. */
export function installFileOpener(opener: typeof openFile): void {
  openFile = opener;
}

/** Bytes that can be read many times, in chunks. */
export abstract class DataSource {
  /** What errors call the source. */
  declare readonly name?: string;

  abstract iterator(): Promise<LazyIterator<Uint8Array>>;
}

/** The bytes of a `File`, a `Blob`, an array or, in Node.js, the file at a path. */
export class FileDataSource extends DataSource {
  override readonly name?: string;

  constructor(
    protected input: FileElement | string,
    protected readonly options: FileChunkIteratorOptions = {},
  ) {
    super();
    this.name = typeof input === 'string' ? input : (input as File)?.name;
  }

  async iterator(): Promise<LazyIterator<Uint8Array>> {
    const {input, options} = this;
    const file = typeof input === 'string' ? await openFile?.(input) : input;
    if (typeof file?.slice !== 'function')
      fail(`FileDataSource: it needs a File, a Blob or a Uint8Array here, but got ${input}.`);
    const size = 'size' in file ? file.size : file.length;
    let offset = options.offset ?? 0;
    return new LazyIterator(async () => {
      if (offset >= size) return END;
      const chunk = file.slice(offset, (offset += Math.max(1, options.chunkSize ?? 1 << 18)));
      return {value: 'size' in chunk ? new Uint8Array(await chunk.arrayBuffer()) : chunk, done: false};
    });
  }
}

/** The bytes at a URL, as they arrive, or in Node.js those of a `file://` URL or a path. */
export class URLDataSource extends DataSource {
  override readonly name: string;

  constructor(
    protected readonly url: RequestInfo | URL,
    protected readonly fileOptions: FileChunkIteratorOptions = {},
  ) {
    super();
    this.name = (url as Request)?.url ?? `${url}`;
  }

  async iterator(): Promise<LazyIterator<Uint8Array>> {
    const {name, url, fileOptions} = this;
    if (openFile && !/^(https?|data|blob):/i.test(name))
      return new FileDataSource(name, fileOptions).iterator();
    // A request can be sent only once, and each pass sends one.
    const request = (url as Partial<Request>).clone?.();
    const response = await env()
      .platform.fetch(name, request)
      .catch((error) => fail(`${name} cannot be fetched: ${messageOf(error)}`));
    if (!response.ok)
      fail(`${name} cannot be fetched: the server answers ${response.status} ${response.statusText}.`);
    const reader = fileOptions.offset ? undefined : response.body?.getReader?.();
    if (!reader)
      return new FileDataSource(new Uint8Array(await response.arrayBuffer()), fileOptions).iterator();
    const read = (): Promise<IteratorResult<Uint8Array>> =>
      reader.read().catch((error) => fail(`${name} broke off: ${messageOf(error)}`)) as Promise<
        IteratorResult<Uint8Array>
      >;
    return new LazyIterator(read, () => reader.cancel().catch(() => undefined));
  }
}
