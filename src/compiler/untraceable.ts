import {running} from '../core/errors.js';

/** Thrown by what a program cannot hold. The trace stays usable, and the same code works when run eagerly. */
export class Untraceable extends Error {
  /** @param isRead Whether values were read, as opposed to a kernel being one that cannot be recorded. */
  constructor(
    message: string,
    readonly isRead = false,
  ) {
    super(running.operation ? `${running.operation}: ${message}` : message);
  }
}
