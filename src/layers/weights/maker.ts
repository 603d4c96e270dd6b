/** The function that makes a class's objects. */
export function maker<Args extends unknown[], T>(Class: new (...args: Args) => T): (...args: Args) => T {
  return (...args) => new Class(...args);
}
