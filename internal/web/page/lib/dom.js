// Builds elements. A string always becomes a text node, never markup.

function build(element, classes, attributes, children) {
  element.classList.add(...classes);
  for (const [name, value] of Object.entries(attributes ?? {})) {
    if (name === 'style') Object.entries(value).forEach(([property, text]) => element.style.setProperty(property, text));
    else if (name.startsWith('on')) element.addEventListener(name.slice(2), value);
    else if (name.startsWith('aria-') && value != null) element.setAttribute(name, value);
    else if (value != null && value !== false) element.setAttribute(name, value === true ? '' : value);
  }
  return fill(element, children);
}

/** h('button.primary', {onclick}, 'Save') */
export function h(selector, attributes, ...children) {
  const [tag, ...classes] = selector.split('.');
  return build(document.createElement(tag || 'div'), classes, attributes, children);
}

export function svg(selector, attributes, ...children) {
  const [tag, ...classes] = selector.split('.');
  return build(document.createElementNS('http://www.w3.org/2000/svg', tag), classes, attributes, children);
}

/** fill replaces an element's children, leaving out those that a condition made falsy. */
export function fill(element, ...children) {
  element.replaceChildren(...children.flat(Infinity).filter(Boolean));
  return element;
}

export const button = (style, onclick, ...children) => h(`button${style}`, { type: 'button', onclick }, children);

export const key = name => h('kbd', { 'aria-hidden': true }, name);

export const swatch = color => color && h('span.swatch', { style: { '--color': color } });

export const field = (label, control, hint) => h('label.field', null, h('span', null, label), control, hint && h('small', null, hint));

/** select takes its choices as [value, text]. */
export function select(label, choices, chosen, onchange) {
  return h('select', { 'aria-label': label, onchange: event => onchange?.(event.target.value) },
    choices.map(([value, text]) => h('option', { value, selected: value === chosen }, text)));
}
