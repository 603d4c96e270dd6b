/** Adds to a submission. `pass` opens a compute pass if none is open; `encoder` closes it. */
export type Command = (pass: () => GPUComputePassEncoder, encoder: () => GPUCommandEncoder) => void;

/** Past this many commands the GPU is given them, so that it works while a long synchronous stretch goes on. */
const BATCH = 256;

/** While pipelines are compiled in parallel, this many wait for them. */
const PATIENT_BATCH = 8192;

/** Holds commands until the running task ends and their pipelines are ready, and then submits them together. */
export class CommandQueue {
  /** Counts submissions. */
  turn = 0;
  /** Settles when the device has checked all that was submitted. */
  checked: Promise<unknown> = Promise.resolve();
  private commands: Command[] = [];
  private cleanups: (() => void)[] = [];
  private readonly compiling = new Set<Promise<unknown>>();
  private scheduled: Promise<void> | undefined;

  constructor(
    private readonly device: GPUDevice,
    private readonly onError: (message: string) => void,
  ) {}

  add(command: Command): void {
    this.commands.push(command);
    void this.submitSoon();
  }

  /** Runs an action once the commands that are waiting have been submitted. */
  afterSubmit(action: () => void): void {
    if (this.commands.length > 0) this.cleanups.push(action);
    else action();
  }

  /** Holds commands back until a promise, which must not reject, has settled. */
  waitFor(compilation: Promise<unknown>): void {
    this.compiling.add(compilation);
    void compilation.then(() => this.compiling.delete(compilation));
  }

  submitSoon(): Promise<void> {
    return (this.scheduled ??= (async (): Promise<void> => {
      do await Promise.all(this.compiling);
      while (this.compiling.size > 0);
      this.scheduled = undefined;
      this.submit();
    })());
  }

  submitIfLong(): void {
    if (this.commands.length >= (this.compiling.size > 0 ? PATIENT_BATCH : BATCH)) this.submit();
  }

  submit(): void {
    if (this.commands.length === 0) return;
    const {device} = this;
    // Whatever failed earlier, such as an allocation, makes the submission that uses it invalid.
    device.pushErrorScope('validation');
    const encoder = device.createCommandEncoder();
    let pass: GPUComputePassEncoder | undefined;
    const open = (): GPUComputePassEncoder => (pass ??= encoder.beginComputePass());
    const closed = (): GPUCommandEncoder => {
      pass?.end();
      pass = undefined;
      return encoder;
    };
    for (const command of this.commands.splice(0)) command(open, closed);
    device.queue.submit([closed().finish()]);
    this.turn++;
    this.checked = device.popErrorScope().then(
      (error) => error && this.onError(error.message),
      (error: Error) => this.onError(error.message),
    );
    for (const cleanup of this.cleanups.splice(0)) cleanup();
  }
}
