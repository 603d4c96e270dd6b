// Small pieces of the page. Names from a model only ever become text nodes.

/** An element from `tag.class`, with children and, as plain objects among them, properties. */
export function element(selector, ...parts) {
  const [tag, ...classes] = selector.split('.');
  const made = document.createElement(tag);
  made.classList.add(...classes);
  for (const part of parts.flat(2)) {
    if (part?.constructor === Object) {
      const {style, ...properties} = part;
      Object.assign(made, properties);
      Object.assign(made.style, style);
    } else if (part != null && part !== false) made.append(part);
  }
  return made;
}

export function fill(id, ...children) {
  document.getElementById(id).replaceChildren(...children.filter(Boolean));
}

export const note = (...text) => element('p.note', text);
export const seriesColour = (index) => `var(--series-${Math.min(index, 5)})`;

/** Labelled bars on one scale. A row with no `size` shows only its remark. */
export function bars(rows) {
  const largest = Math.max(...rows.map(({size = 0}) => size));
  return element(
    'div.bars',
    rows.map(({label, title = label, size, text, remark, colour}) => [
      element('span.label', label, {title}),
      size !== undefined &&
        element('div.bar', {
          style: {width: `${(100 * Math.max(size, 0)) / (largest || 1)}%`, background: colour},
        }),
      size !== undefined && element('span.value', text),
      remark && element(size === undefined ? 'span.note.alone' : 'span.note', remark),
    ]),
  );
}
