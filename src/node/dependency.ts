import {createRequire} from 'node:module';

/** Loads a library when it is first needed, so that programs that never need it start sooner. */
export function dependency<T>(name: string): T {
  return createRequire(import.meta.url)(name);
}

/** The path of a library's file. */
export function dependencyPath(name: string): string {
  return createRequire(import.meta.url).resolve(name);
}
