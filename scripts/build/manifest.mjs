// Makes the manifest: all that the bundler knows of the library. src/bundler/manifest.ts describes its form.
// What needs what is read from the modules' code. Kernels, gradients and classes are told by running the modules.
import {posix} from 'node:path';
import {isContract} from './evaluation.mjs';
import * as layout from './layout.mjs';
import {loadedBy} from './library.mjs';

const mapValues = (object, convert) =>
  Object.fromEntries(Object.entries(object).map(([key, value]) => [key, convert(value, key)]));
const unlessEmpty = (list) => (Object.keys(list).length > 0 ? list : undefined);

/** The members of a list by a field of their values. */
export function membersBy(field, list) {
  return Object.fromEntries(Object.entries(list).map(([member, value]) => [value[field], member]));
}

/** The branches that a file has, each with the local name that only it calls. */
function branchesOf(library, file) {
  return Object.entries(layout.BRANCHES)
    .filter(([, {name, files}]) => files.includes(file) && library.module(file).locals.get(name)?.statement)
    .map(([branch, {name}]) => ({branch, name}));
}

function describePiece(library, piece, idOf) {
  const {name, file, references, methods, strings} = piece;
  const properties = new Set(piece.properties);
  const needs = new Map(loadedBy(piece).map((loaded) => [loaded, [loaded]]));
  const branches = {};
  for (const reference of references) {
    const binding = library.findLocal(file, reference.name);
    const isNamespace = typeof binding === 'string';
    if (!isNamespace) for (const property of reference.path) properties.add(property);
    if (!binding || binding === piece) continue;
    const need = [idOf(binding), ...(isNamespace ? reference.path : [])];
    const {branch} = branchesOf(library, file).find((each) => each.name === reference.name) ?? {};
    if (branch) branches[branch] = need;
    else needs.set(`${need}`, need);
  }
  return {
    name,
    file,
    needs: unlessEmpty([...needs.values()]),
    branches: unlessEmpty(branches),
    properties: unlessEmpty([...properties]),
    methods: unlessEmpty(methods.map(idOf)),
    strings: file.startsWith(layout.NAMES_CLASSES) ? unlessEmpty([...strings]) : undefined,
  };
}

/** The namespaces that a module exports or uses as values. Bundlers see by themselves what is read off the others. */
function wholeNamespacesOf({namespaces, exports, pieces}) {
  const asValues = pieces.flatMap(({references}) => references.filter(({path}) => path.length === 0));
  const names = new Set([...exports.keys(), ...exports.values(), ...asValues.map(({name}) => name)]);
  return namespaces.filter(({name}) => names.has(name));
}

/** What a bundle may change in a module, if anything. */
function describeEdits(library, file, idOf, isEntry) {
  const {code, effects, locals, exports, pieces} = library.module(file);
  const namespaces = wholeNamespacesOf(library.module(file));
  const textOf = ({start, end}) => code.slice(start, end);
  const cuts = branchesOf(library, file).map((cut) => {
    const {statement} = locals.get(cut.name);
    const {start, end} = statement.specifiers.find(({local}) => local.name === cut.name);
    const after = code.slice(end, statement.end).replace(/^,/, '');
    return {...cut, statement: textOf(statement), without: code.slice(statement.start, start) + after};
  });
  const loads = pieces
    .flatMap(({imports}) => imports)
    .flatMap(({name: specifier}) => {
      const [, format] = layout.FORMAT.exec(posix.join(file, '..', specifier)) ?? [];
      return format ? [{format, specifier}] : [];
    });
  if (!isEntry && effects.length + namespaces.length + cuts.length + loads.length === 0) return undefined;
  return {
    effects: effects.map((piece) => ({piece: idOf(piece), statement: textOf(piece.node)})),
    namespaces: namespaces.map((each) => ({...each, statement: textOf(each.statement)})),
    cuts,
    loads,
    own: isEntry ? [...exports.keys()] : [],
  };
}

/** Each format's name in artifacts, and the list of executors for each of its domains. */
function listFormats(values) {
  const fileOf = (namespace) => [...values].find(([, exports]) => exports === namespace)[0];
  const formats = [...values].flatMap(([file, exports]) => {
    const [, format] = layout.FORMAT.exec(file) ?? [];
    return format
      ? [[format, {name: exports[format].name, domains: mapValues(exports[format].executors, fileOf)}]]
      : [];
  });
  return Object.fromEntries(formats.sort());
}

function listRegistrations(library, idOf) {
  const trains = ({references}) => references.some(({name}) => name === layout.ENABLES_TRAINING);
  const effects = mapValues(layout.REGISTRARS, (file) => library.module(file).effects);
  return {
    ...mapValues(effects, (pieces) => pieces.filter((piece) => !trains(piece)).map(idOf)),
    training: Object.values(effects).flat().filter(trains).map(idOf),
  };
}

/**
 * @param entries The file of each import path, such as `tenonjs/core`.
 * @returns The manifest, and the parsed pieces in its order.
 */
export async function makeManifest(library, entries) {
  const files = library.closure(Object.values(entries));
  const parsed = files.flatMap((file) => library.module(file).pieces);
  const ids = new Map(parsed.map((piece, id) => [piece, id]));
  const lists = [...Object.values(layout.LISTS), ...Object.values(layout.KERNEL_LISTS)];
  const opened = new Set([...Object.values(entries), ...lists, layout.OPS, layout.OP_NAMESPACES]);
  const idOf = (binding) => (typeof binding === 'string' ? opened.add(binding) && binding : ids.get(binding));
  const piecesAt = (place) => {
    const [start, name] = place.split('#');
    const found = parsed.filter((piece) => piece.file.startsWith(start) && (!name || piece.name === name));
    if (found.length === 0)
      throw new Error(`scripts/build/layout.mjs names ${place}, where there is nothing.`);
    return found.map(idOf);
  };
  piecesAt(layout.NAMES_CLASSES);
  for (const {name, files} of Object.values(layout.BRANCHES))
    for (const file of files)
      if (!branchesOf(library, file).some((branch) => branch.name === name))
        throw new Error(`${file} does not import ${name}.`);

  const pieces = parsed.map((piece) => describePiece(library, piece, idOf));
  for (const piece of parsed) loadedBy(piece).forEach(idOf);
  const modules = mapValues(Object.fromEntries(files.map((file) => [file, file])), (file) => ({
    part: layout.partOf(file),
    edits: describeEdits(library, file, idOf, Object.values(entries).includes(file)),
  }));
  for (const file of files) for (const {namespace} of library.module(file).namespaces) idOf(namespace);
  const namespaces = {};
  // A set visits what is added while it is iterated, so this also opens the namespaces inside these.
  for (const file of opened) {
    const names = library.exportNames(file);
    namespaces[file] = Object.fromEntries(names.map((name) => [name, idOf(library.findExport(file, name))]));
  }

  const values = await library.evaluate(files);
  const backends = mapValues(layout.KERNEL_LISTS, (list) => ({
    list,
    members: membersBy('kernelName', values.get(list)),
  }));
  for (const [file, exports] of values) {
    for (const [name, value] of Object.entries(exports).filter(([, each]) => isContract(each))) {
      const isKernel = Object.values(backends).some(({members}) => value.name in members);
      if (isKernel) pieces[idOf(library.findExport(file, name))].kernel = value.name;
    }
  }
  const formats = listFormats(values);
  const manifest = {
    pieces,
    modules,
    namespaces,
    entries,
    lists: layout.LISTS,
    ops: {list: layout.OPS, namespaces: layout.OP_NAMESPACES},
    backends,
    formats,
    gradients: membersBy('kernelName', values.get(layout.LISTS.gradients)),
    classes: membersBy('className', values.get(layout.LISTS.classes)),
    passTriggers: layout.PASS_TRIGGERS,
    registrations: listRegistrations(library, idOf),
    landmarks: mapValues(layout.LANDMARKS, (places) => [places].flat().flatMap((place) => piecesAt(place))),
  };
  return {manifest, parsed};
}
