/** Resolves before the next repaint or, where there is none, once timers and I/O have had a turn. */
export function nextFrame(): Promise<void> {
  const schedule: (callback: () => void) => unknown =
    globalThis.requestAnimationFrame ?? globalThis.setImmediate ?? setTimeout;
  return new Promise((resolve) => schedule(() => resolve()));
}
