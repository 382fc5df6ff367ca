// Builds elements and updates them in place. Strings are only ever inserted as text, never as HTML.
import { printable } from "page/units.js";

/** @typedef {Node | string | false | undefined} Child */

/** @param {string} id */
export function byId(id) {
  return /** @type {HTMLElement} */ (document.getElementById(id));
}

/** @param {string} shape a tag and its classes: "p.note" @param {...(Child | Child[])} children */
export function el(shape, ...children) {
  const [tag, ...classes] = shape.split(".");
  const element = document.createElement(tag);
  element.classList.add(...classes.filter(Boolean));
  for (const child of children.flat()) {
    if (child) {
      element.append(typeof child === "string" ? printable(child) : child);
    }
  }
  return element;
}

/** An SVG element. @param {string} tag @param {Record<string, string | number>} attributes @param {...(Node | string)} children */
export function svgElement(tag, attributes, ...children) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  Object.entries(attributes).forEach(([name, value]) => element.setAttribute(name, String(value)));
  element.append(...children.map((child) => (typeof child === "string" ? printable(child) : child)));
  return element;
}

/** @param {HTMLElement} element @param {Record<string, string>} attributes */
export function withAttributes(element, attributes) {
  Object.entries(attributes).forEach(([name, value]) => element.setAttribute(name, value));
  return element;
}

/** @param {string} address @param {...Child} children */
export function anchor(address, ...children) {
  return withAttributes(el("a", ...children), { href: address });
}

/** Sets `--share` through the CSSOM, since the page's CSP forbids style attributes. @param {HTMLElement} element @param {number} share */
export function sized(element, share) {
  element.style.setProperty("--share", String(share || 0));
  return element;
}

/** @param {string} title @param {Child} [note] */
export function heading(title, note) {
  return el("div.heading", el("h2", title), note && el("p.note", note));
}

/** A table that scrolls by itself where it is too wide or long. @param {string} label @param {Child[]} head @param {Child[][]} lines */
export function table(label, head, lines) {
  const body = lines.map((cells) => el("tr", cells));
  const scroller = el("div.scroller", el("table", el("thead", el("tr", head)), el("tbody", body)));
  return withAttributes(scroller, { tabindex: "0", role: "group", "aria-label": label });
}

/**
 * Gives a parent these children. It keeps the nodes that are there, so focus, selection and scrolling survive.
 * @param {HTMLElement} parent @param {...(Child | Child[])} children
 */
export function show(parent, ...children) {
  copyChildren(el("div", ...children), parent);
}

/** @param {Node} from @param {Node} to */
function copyChildren(from, to) {
  const wanted = [...from.childNodes];
  const present = [...to.childNodes];
  wanted.forEach((node, index) => {
    const old = present[index];
    if (!old) {
      to.appendChild(node);
    } else if (old.nodeName !== node.nodeName) {
      old.replaceWith(node);
    } else if (isElement(old) && isElement(node)) {
      copyAttributes(node, old);
      copyChildren(node, old);
    } else if (old.nodeValue !== node.nodeValue) {
      old.nodeValue = node.nodeValue;
    }
  });
  present.slice(wanted.length).forEach((node) => node.remove());
}

/** @param {Node} node */
function isElement(node) {
  return node instanceof HTMLElement || node instanceof SVGElement;
}

/** @param {HTMLElement | SVGElement} from @param {HTMLElement | SVGElement} to */
function copyAttributes(from, to) {
  for (const name of new Set([...from.getAttributeNames(), ...to.getAttributeNames()])) {
    const value = from.getAttribute(name);
    if (value === null) {
      to.removeAttribute(name);
    } else if (name === "style") {
      to.style.setProperty("--share", from.style.getPropertyValue("--share"));
    } else if (value !== to.getAttribute(name)) {
      to.setAttribute(name, value);
    }
  }
}

/** The note next to a mean that slow steps have raised. @param {string | undefined} note */
export function slowStepNote(note) {
  return note !== undefined && el("span.slow-note", note);
}
