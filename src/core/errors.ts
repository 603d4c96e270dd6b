/** The outermost op that is running, with which errors start. */
export const running: {operation?: string} = {};

/** Throws an error that starts with the name of the op that the user called, if one is running. */
export function fail(message: string): never {
  throw new Error(running.operation ? `${running.operation}: ${message}` : message);
}

/** The message of whatever was thrown. */
export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** Thrown where a backend has no room, though it has freed what it could. */
export class OutOfMemory extends RangeError {}
