// Small pieces of the page. Names from a model only ever become text nodes.

type Child = Node | string | false | undefined | Child[];
type Properties = {style?: Partial<CSSStyleDeclaration>; [name: string]: unknown};

export function byId<T extends HTMLElement>(id: string): T {
  return document.getElementById(id) as T;
}

function nodesOf(child: Child): (Node | string)[] {
  return Array.isArray(child) ? child.flatMap(nodesOf) : child ? [child] : [];
}

/** An element from `tag.class`, with children and, as plain objects among them, properties. */
export function element<T extends HTMLElement>(selector: string, ...parts: (Child | Properties)[]): T {
  const [tag, ...classes] = selector.split('.');
  const made = document.createElement(tag);
  made.classList.add(...classes);
  for (const part of parts) {
    if (part && part.constructor === Object) {
      const {style, ...properties} = part as Properties;
      Object.assign(Object.assign(made, properties).style, style);
    } else made.append(...nodesOf(part as Child));
  }
  return made as T;
}

export function fill(id: string, ...children: Child[]): void {
  byId(id).replaceChildren(...nodesOf(children));
}

export function note(...text: Child[]): HTMLElement {
  return element('p.note', text);
}

export function seriesColour(index: number): string {
  return `var(--series-${Math.min(index, 5)})`;
}

/** A canvas of these pixels, which it shows in the proportions of width to height that are given. */
export function canvasOf(
  image: ImageData,
  label: string,
  proportions = image.width / image.height,
): HTMLCanvasElement {
  const {width, height} = image;
  const style = {aspectRatio: `${proportions}`, width: `min(100%, ${proportions} * var(--picture-height))`};
  const canvas = element<HTMLCanvasElement>('canvas', {width, height, role: 'img', ariaLabel: label, style});
  canvas.getContext('2d')?.putImageData(image, 0, 0);
  return canvas;
}

interface Row {
  label: string;
  /** A row with none shows only its remark. */
  size?: number;
  text: string;
  remark?: string;
  colour?: string;
}

/** Labelled bars on one scale. */
export function bars(rows: Row[]): HTMLElement {
  const largest = Math.max(...rows.map(({size = 0}) => size)) || 1;
  return element(
    'div.bars',
    rows.map(({label, size, text, remark, colour}) => [
      element('span.label', label),
      size !== undefined && [
        element('div.bar', {style: {width: `${(100 * Math.max(size, 0)) / largest}%`, background: colour}}),
        element('span.value', text),
      ],
      remark && element(size === undefined ? 'span.note.alone' : 'span.note', remark),
    ]),
  );
}
