// Making elements. Text only ever becomes a text node.

/** @typedef {Node | string | null} Child */

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {string} classes
 * @param {Child[]} children
 */
export function make(tag, classes, ...children) {
  const element = document.createElement(tag);
  if (classes) element.className = classes;
  for (const child of children) {
    if (child) element.append(child);
  }
  return element;
}

/**
 * @param {string} classes
 * @param {() => void} action
 * @param {Child[]} children
 */
export function makeButton(classes, action, ...children) {
  const button = make("button", classes, ...children);
  button.addEventListener("click", action);
  return button;
}

/**
 * Unlike `replaceChildren`, it takes a list of any length.
 * @param {Element} element
 * @param {Child[]} children
 */
export function fill(element, children) {
  const fragment = document.createDocumentFragment();
  for (const child of children) {
    if (child) fragment.append(child);
  }
  element.replaceChildren(fragment);
}

/**
 * @template {HTMLElement} Type
 * @param {string} id
 * @param {new () => Type} type
 */
export function typedById(id, type) {
  const element = document.getElementById(id);
  if (!(element instanceof type)) throw new Error(`the page lacks #${id}`);
  return element;
}

/** @param {string} id */
export function byId(id) {
  return typedById(id, HTMLElement);
}

/**
 * @param {string} id
 * @param {() => void} action
 */
export function onClick(id, action) {
  byId(id).addEventListener("click", action);
}

/**
 * Scrolls only `container`, and only if it must.
 * @param {HTMLElement} container
 * @param {Element} element
 */
export function reveal(container, element) {
  const frame = container.getBoundingClientRect();
  const box = element.getBoundingClientRect();
  if (box.top < frame.top || box.bottom > frame.bottom - 8)
    container.scrollTop += box.top - frame.top - Math.max(0, (frame.height - box.height) / 3);
  if (box.width < frame.width && (box.left < frame.left || box.right > frame.right))
    container.scrollLeft += box.left - frame.left - (frame.width - box.width) / 2;
}

/** @param {string} text */
export function notify(text) {
  byId("notice").textContent = text;
  byId("notice").hidden = text === "";
}
