import {fail, messageOf} from '../core/errors.js';
import {LazyIterator} from './lazy-iterator.js';
import {END} from './stages.js';

/** A stream of what a camera or a microphone captures, until it is stopped. */
export abstract class MediaIterator<T> extends LazyIterator<T> {
  protected stream: MediaStream | undefined;

  constructor(private readonly device: string) {
    super(async () => (this.stream ? {value: await this.read(), done: false} : END));
  }

  protected abstract read(): T | Promise<T>;

  /** Asks the user for the device. */
  protected async request(constraints: MediaStreamConstraints): Promise<MediaStream> {
    const devices = globalThis.navigator?.mediaDevices;
    if (!devices) fail(`${this.device}: it works only in a browser, on a page from https or localhost.`);
    this.stop();
    return (this.stream = await devices
      .getUserMedia(constraints)
      .catch((error) => fail(`${this.device}: the device cannot be opened: ${messageOf(error)}`)));
  }

  override summary(): string {
    return this.device;
  }

  /** One capture, or null once stopped. */
  async capture(): Promise<T> {
    return (await this.next()).value as T;
  }

  /** Gives the device back. */
  stop(): void {
    for (const track of this.stream?.getTracks() ?? []) track.stop();
    this.stream = undefined;
  }

  override toArray(): Promise<T[]> {
    return fail(`${this.device}: the stream never ends. Use take() first.`);
  }
}
