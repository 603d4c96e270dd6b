import type * as fflate from 'fflate';
import {fail, messageOf} from '../../core/errors.js';
import {allowanceFor, MEBIBYTE, PastAllowance} from '../engine/allowance.js';
import type {KerasReaders} from './readers.js';

const DIRECTORY_ENTRY = 0x02014b50;

/** So many bytes inflate to at most 16 MiB. */
const PIECE = 2 ** 14;

/** What the directory at the end of a zip says of a file, beyond what the library tells. */
function entryOf(bytes: Uint8Array, name: string): {checksum: number; start(): number} {
  const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  for (let at = bytes.length - 46 - name.length; at >= 0; at--) {
    if (view.getUint32(at, true) !== DIRECTORY_ENTRY) continue;
    const found = bytes.subarray(at + 46, at + 46 + view.getUint16(at + 28, true));
    if (found.length !== name.length || new TextDecoder().decode(found) !== name) continue;
    const header = view.getUint32(at + 42, true);
    return {
      checksum: view.getInt32(at + 16, true),
      start: () => header + 30 + view.getUint16(header + 26, true) + view.getUint16(header + 28, true),
    };
  }
  return fail(`${name} is not in its directory`);
}

/** Inflates piece by piece, since in one call the library goes on to the end whatever size the file stated. */
function inflate(
  {Inflate}: typeof fflate,
  bytes: Uint8Array,
  {name, size, originalSize}: fflate.UnzipFileInfo,
): Uint8Array<ArrayBuffer> {
  const packed = bytes.subarray(entryOf(bytes, name).start()).subarray(0, size);
  const content = new Uint8Array(originalSize);
  let length = 0;
  const stream = new Inflate((piece) => {
    if (length + piece.length > originalSize)
      fail(`${name} is larger than the ${originalSize} bytes that it states`);
    content.set(piece, length);
    length += piece.length;
  });
  for (let at = 0; at < packed.length; at += PIECE)
    stream.push(packed.subarray(at, at + PIECE), at + PIECE >= packed.length);
  return content;
}

/** The files of an archive that a model needs, each checked against its checksum. */
export async function unzip(
  readers: KerasReaders,
  bytes: Uint8Array,
): Promise<Record<string, Uint8Array | undefined>> {
  const library = await readers.zip();
  // JSON takes many times its size once it is parsed.
  const [spendOnJson, spendOnWeights] = [
    allowanceFor(bytes.length, 4 * MEBIBYTE),
    allowanceFor(bytes.length),
  ];
  const deflated: fflate.UnzipFileInfo[] = [];
  try {
    const files = library.unzipSync(bytes, {
      filter(file) {
        const {name, size, originalSize, compression} = file;
        if (
          !/^((config|metadata|model\.weights)\.json|model(_\d+)?\.weights\.h5|assets.*vocabulary\.txt)$/.test(
            name,
          )
        )
          return false;
        (name.endsWith('.json') ? spendOnJson : spendOnWeights)(
          Math.max(size, originalSize),
          `Inflating ${name}`,
        );
        if (compression === 8) deflated.push(file);
        return compression !== 8;
      },
    });
    for (const file of deflated) files[file.name] = inflate(library, bytes, file);
    for (const [name, content] of Object.entries(files)) {
      // The library checks nothing when it reads, but works the checksum out when it writes.
      const copy = Object.assign(new library.ZipPassThrough(name), {ondata: () => undefined});
      copy.push(content, true);
      if ((copy.crc | 0) !== entryOf(bytes, name).checksum) fail(`${name} does not match its checksum`);
    }
    return files;
  } catch (error) {
    if (error instanceof PastAllowance) throw error;
    return fail(`The archive is damaged (${messageOf(error)}).`);
  }
}
