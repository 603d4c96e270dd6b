// Takes a model and a picture from the user. Each box keeps what it has until its latest choice has proved good.
import {messageOf} from '../src/core/errors.js';
import {analyse, type Chosen, site} from './analysis.js';
import {byId, element, fill} from './elements.js';
import {
  baseName,
  droppedFiles,
  type Files,
  filesOf,
  findModel,
  isPicture,
  MODEL_KINDS,
  readMetadata,
} from './files.js';
import {type Answer, work} from './jobs.js';
import {showRange} from './outputs.js';
import {download, type Sample} from './samples.js';

/** A model whose input has no fixed size gets the picture at no more than this on a side. */
const MAX_PICTURE_SIDE = 640;

type Track = 'model' | 'picture' | 'analysis';
const underWay = new Map<Track, AbortController>();
let chosen: Chosen | undefined;
let picture: ImageData | undefined;
/** Files that wait for the rest of their model. */
let waiting: Files = new Map();

function showFault(track: Track, message: string): void {
  const fault = Object.assign(byId(`${track}-fault`), {textContent: message, hidden: !message});
  if (message) fault.scrollIntoView({block: 'nearest'});
}

/** Starts a task in place of the last one on its track. The other tracks go on. */
async function start(track: Track, task: (signal: AbortSignal) => Promise<void>): Promise<void> {
  underWay.get(track)?.abort();
  const controller = new AbortController();
  underWay.set(track, controller);
  showFault(track, '');
  byId('results').ariaBusy = 'true';
  await task(controller.signal).catch(
    (error) => controller.signal.aborted || showFault(track, messageOf(error)),
  );
  if (!controller.signal.aborted) underWay.delete(track);
  byId('results').ariaBusy = `${underWay.size > 0}`;
}

function refresh(): void {
  if (!chosen) return;
  const model = chosen;
  const select = byId<HTMLSelectElement>('range');
  const usual = model.range ?? model.model.inputs.find(({takesPicture}) => takesPicture)?.defaultRange;
  select.options[0].text = `the model’s default${usual ? `: ${showRange(usual)}` : ''}`;
  const range = select.value ? select.value.split(',').map(Number) : usual;
  const backends = Array.from(byId('backends').querySelectorAll('input'), ({checked, value}) =>
    checked ? [value] : [],
  ).flat();
  void start('analysis', (signal) => analyse(model, {backends, picture, range}, signal));
}

async function openModel(given: Files, signal: AbortSignal, sample?: Sample): Promise<void> {
  // A new model takes up weights that wait, but nothing of another model.
  const isNew = (await findModel(given)) && (await findModel(waiting));
  const files = new Map([...(isNew || sample ? [] : waiting), ...given]);
  const source = await findModel(files);
  signal.throwIfAborted();
  if (!source) {
    const [file] = given.values();
    if (!file) throw new Error(`That folder is empty. Choose ${MODEL_KINDS}.`);
    if (isPicture(file))
      throw new Error(`${file.name} is a picture, for the Picture box. Here, choose ${MODEL_KINDS}.`);
    waiting = files;
    throw new Error(`${file.name} is not a whole model. Choose ${MODEL_KINDS}.`);
  }
  const answer: Answer = {};
  await work({source}, signal, (part) => Object.assign(answer, part)).catch((error) => {
    signal.throwIfAborted();
    const {missing = []} = answer;
    waiting = missing.length > 0 ? files : new Map();
    const name = source.main || 'The Keras folder';
    throw new Error(
      missing.length > 0
        ? `${name} also needs ${missing.map(baseName).join(', ')}. Choose or drop what is missing here.`
        : `${name} did not open: ${messageOf(error)} Choose ${MODEL_KINDS}.`,
    );
  });
  const metadata = await readMetadata(source);
  signal.throwIfAborted();
  waiting = new Map();
  chosen = {
    source,
    model: answer.description as Chosen['model'],
    sample,
    ...metadata,
    ...(sample && {range: sample.range, bundle: sample.bundle}),
  };
  byId('model-name').textContent = source.main || 'Keras folder';
  for (const button of byId('samples').children)
    button.ariaPressed = `${button.textContent === sample?.title}`;
  refresh();
}

/** Shows progress for as long as it is the latest choice. `obtain` may tell the share of the files that has come. */
function chooseModel(
  obtain: (signal: AbortSignal, onShare: (share: number) => void) => Promise<Files>,
  sample?: Sample,
): void {
  const progress = byId<HTMLProgressElement>('progress');
  void start('model', async (signal) => {
    progress.hidden = false;
    progress.removeAttribute('value');
    try {
      await openModel(await obtain(signal, (share) => (progress.value = share)), signal, sample);
    } finally {
      if (!signal.aborted) progress.hidden = true;
    }
  });
}

function chooseSample(sample: Sample): void {
  const total = Object.values(sample.files).reduce((sum, bytes) => sum + bytes);
  chooseModel(
    (signal, onShare) => download(Object.keys(sample.files), signal, (bytes) => onShare(bytes / total)),
    sample,
  );
}

function choosePicture(obtain: (signal: AbortSignal) => Promise<Files>): void {
  void start('picture', async (signal) => {
    const files = [...(await obtain(signal)).values()];
    const file = files.find(isPicture) ?? files[0];
    const bitmap = await createImageBitmap(file).catch(() => {
      throw new Error(
        `${file?.name ?? 'That'} is not a picture that this browser reads. Choose a JPEG, PNG or WebP file. A model goes in the Model box.`,
      );
    });
    signal.throwIfAborted();
    const scale = Math.min(1, MAX_PICTURE_SIDE / Math.max(bitmap.width, bitmap.height));
    const [width, height] = [bitmap.width, bitmap.height].map((length) => Math.ceil(length * scale));
    const canvas = Object.assign(byId<HTMLCanvasElement>('picture'), {width, height});
    const pen = canvas.getContext('2d', {willReadFrequently: true}) as CanvasRenderingContext2D;
    // What is transparent is white, in the preview and for the model alike.
    pen.fillStyle = 'white';
    pen.fillRect(0, 0, width, height);
    pen.drawImage(bitmap, 0, 0, width, height);
    picture = pen.getImageData(0, 0, width, height);
    refresh();
  });
}

/** Files belong to the box that got them. Outside both boxes, pictures alone are the picture, and all else is a model. */
function take(target: EventTarget | null, list: FileList, files: Promise<Files>): void {
  const box = (target as Element).closest?.('[data-box]')?.getAttribute('data-box');
  if (box ? box === 'picture' : [...list].every(isPicture)) choosePicture(() => files);
  else chooseModel(() => files);
}

fill(
  'samples',
  site.samples.map((sample) =>
    element('button', sample.title, {type: 'button', onclick: () => chooseSample(sample)}),
  ),
);
byId('controls').onchange = (event): void => {
  const input = event.target as HTMLInputElement;
  if (!input.files) return refresh();
  if (input.files.length > 0) take(input, input.files, Promise.resolve(filesOf(input.files)));
  input.value = '';
};
for (const type of ['dragover', 'dragleave', 'drop'] as const) {
  addEventListener(type, (event) => {
    const {dataTransfer, target} = event;
    event.preventDefault();
    document.body.classList.toggle('dragging', type === 'dragover');
    if (type === 'drop' && dataTransfer?.files.length)
      take(target, dataTransfer.files, droppedFiles(dataTransfer));
  });
}
choosePicture((signal) => download([site.picture], signal));
chooseSample(site.samples[0]);
