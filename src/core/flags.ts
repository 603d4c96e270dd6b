import {fail} from './errors.js';

export type FlagValue = number | boolean | string;
export type Flags = Record<string, FlagValue>;

export interface FlagEntry {
  evaluationFn: () => FlagValue | Promise<FlagValue>;
  setHook?: (value: FlagValue) => void;
}

/** What differs between browsers and Node.js, and can be replaced. */
export interface Platform {
  fetch(path: string, init?: RequestInit, details?: {isBinary?: boolean}): Promise<Response>;
  now(): number;
  encode(text: string, encoding: string): Uint8Array;
  decode(bytes: Uint8Array, encoding: string): string;
}

/** Named settings. Each has a default that is worked out when it is first read. */
export class Environment {
  flagRegistry: Record<string, FlagEntry> = {};
  platformName = typeof document === 'undefined' && globalThis.process?.versions?.node ? 'node' : 'browser';
  platform: Platform = {
    fetch: (path, init) => fetch(path, init),
    now: () => performance.now(),
    encode: (text, encoding) =>
      /^utf-?8$/i.test(encoding)
        ? new TextEncoder().encode(text)
        : fail(`Text can be encoded as UTF-8, not as ${encoding}.`),
    decode: (bytes, encoding) => new TextDecoder(encoding).decode(bytes),
  };
  private flags: Flags = {};

  constructor(public global: typeof globalThis) {}

  setPlatform(platformName: string, platform: Platform): void {
    this.platformName = platformName;
    this.platform = platform;
  }

  /** Adds a flag. A page's URL may set it, as in `?tfjsflags=DEBUG:true,OTHER:2`. */
  registerFlag(name: string, evaluationFn: FlagEntry['evaluationFn'], setHook?: FlagEntry['setHook']): void {
    this.flagRegistry[name] = {evaluationFn, setHook};
    this.setFromUrl(name);
  }

  private setFromUrl(name: string): void {
    const settings = new URLSearchParams(this.global?.location?.search).get('tfjsflags')?.split(',');
    const text = settings?.find((setting) => setting.startsWith(`${name}:`))?.slice(name.length + 1);
    if (text === undefined) return;
    const isBoolean = /^(true|false)$/i.test(text);
    this.set(name, isBoolean ? text.length === 4 : `${Number(text)}` === text ? Number(text) : text);
  }

  private entry(name: string): FlagEntry {
    return Object.hasOwn(this.flagRegistry, name)
      ? this.flagRegistry[name]
      : fail(`There is no flag '${name}'.`);
  }

  get(name: string): FlagValue {
    if (Object.hasOwn(this.flags, name)) return this.flags[name];
    const value = this.entry(name).evaluationFn();
    if (typeof value === 'object') fail(`The flag '${name}' takes time to work out: use getAsync.`);
    return (this.flags[name] = value);
  }

  async getAsync(name: string): Promise<FlagValue> {
    if (!Object.hasOwn(this.flags, name)) this.flags[name] = await this.entry(name).evaluationFn();
    return this.flags[name];
  }

  getNumber(name: string): number {
    return this.get(name) as number;
  }

  getBool(name: string): boolean {
    return this.get(name) as boolean;
  }

  getString(name: string): string {
    return this.get(name) as string;
  }

  set(name: string, value: FlagValue): void {
    const {setHook} = this.entry(name);
    this.flags[name] = value;
    setHook?.(value);
  }

  getFlags(): Flags {
    return this.flags;
  }

  get features(): Flags {
    return this.flags;
  }

  setFlags(flags: Flags): void {
    this.flags = {...flags};
  }

  /** Returns every flag to its default. */
  reset(): void {
    this.flags = {};
    for (const name in this.flagRegistry) this.setFromUrl(name);
  }
}

let environment: Environment | undefined;

/** The flags and the platform. */
export function env(): Environment {
  return (environment ??= new Environment(globalThis));
}

/** The value of a flag, or `otherwise` in a bundle that has not registered it. */
export function flag<T extends FlagValue>(name: string, otherwise: T): T {
  return name in env().flagRegistry ? (env().get(name) as T) : otherwise;
}
