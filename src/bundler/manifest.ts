// What the build has written down about the library's modules. It is all that the bundler knows of them.

/** A piece by its index, or all the exports of a module by its file, which is its path among the modules. */
export type Binding = number | string;

/** A binding, and the members that are read off it in turn. */
export type Need = [target: Binding, ...path: string[]];

/** A top-level declaration or statement, or a method of a class. */
export interface Piece {
  name: string;
  file: string;
  needs?: Need[];
  /** What it needs only on each of the branches that a bundle may cut. */
  branches?: Record<string, Need>;
  /** The names of the properties that it reads. */
  properties?: string[];
  /** The methods of a class, which matter only if something mentions their names. */
  methods?: number[];
  /** The kernel whose contract it is. */
  kernel?: string;
  /** Its strings, where those may name classes. */
  strings?: string[];
}

/** The statements of a module that a bundle may change, each by its text. */
export interface Edits {
  /** Those that register something. */
  effects: {piece: number; statement: string}[];
  /** `import * as name` and `export * as name`. */
  namespaces: {name: string; namespace: string; specifier: string; statement: string}[];
  /** The imports of functions that only a branch calls, and how they read without those. */
  cuts: {branch: string; name: string; statement: string; without: string}[];
  /** The formats that it loads with `import()`. */
  loads: {format: string; specifier: string}[];
  /** The exports that an entry names itself. */
  own: string[];
}

export type Landmark =
  'compiler' | 'divisions' | 'drafts' | 'graphModels' | 'layers' | 'loops' | 'settings' | 'tape' | 'tensor';

export interface Manifest {
  pieces: Piece[];
  /** `part` is the heading under which its size is reported. */
  modules: Record<string, {part: string; edits?: Edits}>;
  /** The exports of each module that is used as a namespace. */
  namespaces: Record<string, Record<string, Binding>>;
  /** The file of each import path, such as `tenonjs/core`. */
  entries: Record<string, string>;
  /** The namespaces that an entry registers all at once. A bundle keeps only the members that it needs. */
  lists: Record<'classes' | 'fileFormats' | 'gradients' | 'methods' | 'passes' | 'shortcuts', string>;
  /** The namespace of the public ops, and that of `image` and the like. */
  ops: {list: string; namespaces: string};
  /** Each backend's list of kernel configs, and its members by their kernels. */
  backends: Record<string, {list: string; members: Record<string, string>}>;
  /** By its folder, each format's name in artifacts, and the list of executors for each of its domains. */
  formats: Record<string, {name: string; domains: Record<string, string>}>;
  /** The members of those lists, by their kernels and their class names. */
  gradients: Record<string, string>;
  classes: Record<string, string>;
  /** The kernels, any of which sets off an optional pass. */
  passTriggers: Record<string, string[] | undefined>;
  /** The statements that register each backend, each format, and each part such as `gradients`. */
  registrations: Record<string, number[]>;
  /** The pieces by which to tell what a program does. */
  landmarks: Record<Landmark, number[]>;
}
