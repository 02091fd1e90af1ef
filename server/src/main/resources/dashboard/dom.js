// Pages describe themselves with h(); render() changes only what differs from the last time, which
// is what keeps focus, typing, scrolling and selection through live updates. No text is ever parsed
// as markup.

const SVG = 'http://www.w3.org/2000/svg';

/** Controls that would hide or reorder text, so that a statement reads as another. */
const DECEPTIVE = /[\0-\x08\x0b\x0e-\x1f\x7f\u202a-\u202e\u2066-\u2069]/g;

const drawn = new WeakMap();

/**
 * Describes an element. The selector is a tag with classes, such as 'p.muted'. Among the optional
 * properties, `key` identifies an item of a list, `on...` are handlers, `style` is an object, and
 * the rest are attributes. Children are elements, text, arrays, or null and false for nothing.
 */
export function h(selector, ...children) {
  const [tag, ...classes] = selector.split('.');
  const properties = isProperties(children[0]) ? { ...children.shift() } : {};
  properties.class = [...classes, properties.class].filter(Boolean).join(' ') || null;
  return new Description(tag, properties, children);
}

export function render(parent, ...children) {
  const before = drawn.get(parent) ?? new Map();
  const after = new Map();
  for (const [key, child] of flatten(children, '')) {
    const old = before.get(key);
    const node = old?.node ?? create(parent, child);
    update(node, old?.child, child);
    after.set(key, { node, child });
  }
  // Removing first means that no surviving node has to move, which would cost it the focus.
  const kept = new Set([...after.values()].map(({ node }) => node));
  [...parent.childNodes].filter((node) => !kept.has(node)).forEach((node) => node.remove());
  let next = parent.firstChild;
  for (const node of kept) {
    if (node === next) next = node.nextSibling;
    else parent.insertBefore(node, next);
  }
  drawn.set(parent, after);
}

class Description {
  constructor(tag, properties, children) {
    Object.assign(this, { tag, properties, children });
  }
}

function isProperties(value) {
  return value?.constructor === Object;
}

/** A gap keeps its position, so that what appears in it does not displace its siblings. */
function* flatten(children, path) {
  for (const [index, child] of children.entries()) {
    if (Array.isArray(child)) {
      yield* flatten(child, `${path}${index}/`);
    } else if (child instanceof Description) {
      const { key } = child.properties;
      yield [`${path}${key === undefined ? index : `=${key}`}:${child.tag}`, child];
    } else if (child != null && child !== false && child !== '') {
      yield [`${path}${index}`, String(child)];
    }
  }
}

function create(parent, child) {
  if (typeof child === 'string') return document.createTextNode('');
  return document.createElementNS(child.tag === 'svg' ? SVG : parent.namespaceURI, child.tag);
}

function update(node, old, child) {
  if (old === child) return;
  if (typeof child === 'string') {
    node.textContent = child.replace(DECEPTIVE, spelledOut);
    return;
  }
  const before = old?.properties ?? {};
  // Children come first, as a select's value must be among its options.
  render(node, ...child.children);
  for (const name of Object.keys({ ...before, ...child.properties })) {
    if (before[name] !== child.properties[name]) assign(node, name, child.properties[name]);
  }
}

function assign(node, name, value) {
  if (name === 'key') return;
  if (name.startsWith('on')) {
    node[name] = value ?? null;
  } else if (name === 'value') {
    if (node.value !== String(value ?? '') || node.localName === 'option') node.value = value ?? '';
  } else if (name === 'style') {
    Object.assign(node.style, value);
  } else if (value == null || value === false) {
    node.removeAttribute(name);
  } else {
    node.setAttribute(name, value === true ? '' : value);
  }
}

function spelledOut(character) {
  return `‹U+${character.charCodeAt(0).toString(16).toUpperCase().padStart(4, '0')}›`;
}
