// From what a user picks or drops to the files of one model.

/** Files by their paths. */
export type Files = Map<string, File>;

/** A model's files. Paths start from the folder of `main`, which is empty for an unzipped Keras archive. */
export interface Source {
  main: string;
  files: Files;
}

export const MODEL_KINDS = 'a model.json with its weights, or a .keras, .h5, .onnx or .tflite file';
/** More than any model has. It stops the walk of a home folder that was dropped by mistake. */
const MAX_FILES = 5000;

export function baseName(path: string): string {
  return path.replace(/^.*\//, '');
}

export function isPicture({type}: File): boolean {
  return type.startsWith('image/');
}

export function filesOf(list: Iterable<File>): Files {
  return new Map(Array.from(list, (file) => [file.webkitRelativePath || file.name, file]));
}

async function walk(entry: FileSystemEntry, files: Files): Promise<void> {
  if (files.size > MAX_FILES)
    throw new Error(`That is over ${MAX_FILES} files. Drop the model’s own folder.`);
  if (entry.isFile) {
    const file = await new Promise<File>((...settle) => (entry as FileSystemFileEntry).file(...settle));
    return void files.set(entry.fullPath.slice(1), file);
  }
  const reader = (entry as FileSystemDirectoryEntry).createReader();
  const read = (): Promise<FileSystemEntry[]> => new Promise((...settle) => reader.readEntries(...settle));
  for (let batch = await read(); batch.length > 0; batch = await read())
    for (const each of batch) await walk(each, files);
}

/** The files of a drop, with those inside its folders. Call it before the event ends. */
export async function droppedFiles({items, files}: DataTransfer): Promise<Files> {
  const folders = Array.from(items, (item) => item.webkitGetAsEntry()).filter((entry) => entry?.isDirectory);
  const found = filesOf([...files].filter(({name}) => !folders.some((folder) => folder?.name === name)));
  for (const folder of folders) await walk(folder as FileSystemEntry, found);
  return found;
}

/** What a JSON file holds, or nothing if it is damaged. */
async function jsonOf(file: File): Promise<Record<string, unknown> | undefined> {
  return new Response(file).json().catch(() => undefined);
}

async function isModel(path: string, file: File): Promise<boolean> {
  if (/(^|\/)\./.test(path) || /\.weights(_\d+)?\.h5$/i.test(path)) return false;
  if (/\.(keras|h5|hdf5|onnx|tflite)$|(^|\/)model\.json$/i.test(path)) return true;
  const json = /\.json$/i.test(path) ? await jsonOf(file) : undefined;
  return Boolean(json?.modelTopology ?? (baseName(path) === 'config.json' && json?.class_name));
}

/** The one model among some files, if they have one. */
export async function findModel(files: Files): Promise<Source | undefined> {
  const found: string[] = [];
  for (const [path, file] of files) if (await isModel(path, file)) found.push(path);
  if (found.length > 1)
    throw new Error(
      `These are ${found.length} models (${found.slice(0, 3).join(', ')}). Choose the files of one.`,
    );
  if (found.length === 0) return undefined;
  const main = baseName(found[0]);
  const folder = found[0].slice(0, -main.length);
  return {
    main: main === 'config.json' ? '' : main,
    files: new Map(
      [...files].map(([path, file]) => [path.startsWith(folder) ? path.slice(folder.length) : path, file]),
    ),
  };
}

/** The file at a path or else, since a file dialog drops folders, the only one of that name. */
export function fileAt(files: Files, path: string): File | undefined {
  const named = [...files].filter(([other]) => baseName(other) === baseName(path));
  return files.get(path) ?? (named.length === 1 ? named[0][1] : undefined);
}

/** What a `metadata.json` says, as Teachable Machine writes it. Its image models take pixels from −1 to 1. */
export async function readMetadata({files}: Source): Promise<{labels?: string[]; range?: number[]}> {
  const file = files.get('metadata.json');
  const {labels, packageName} = (file && (await jsonOf(file))) ?? {};
  return {
    labels: Array.isArray(labels) ? labels.map(String) : undefined,
    range: packageName === '@teachablemachine/image' ? [-1, 1] : undefined,
  };
}
