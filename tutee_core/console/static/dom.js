// Builds the page from elements and text nodes alone, so that nobody's words are read as markup.

export const $ = (selector) => document.querySelector(selector);

function build(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) node.addEventListener(name.slice(2), value);
    else if (name === "style") for (const pair of Object.entries(value)) node.style.setProperty(...pair);
    else if (value !== false && value != null) node.setAttribute(name, value === true ? "" : value);
  }
  node.append(...children.flat(Infinity).filter(Boolean));
  return node;
}

/** `h("p.note", {title}, "text")`. Children that are empty or false are left out. */
export function h(selector, attributes = {}, ...children) {
  const [tag, ...classes] = selector.split(".");
  return build(document.createElement(tag), { class: classes.join(" ") || null, ...attributes }, children);
}

export const svg = (tag, attributes = {}, ...children) =>
  build(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

export const icon = (name) => svg("svg", { class: "icon", "aria-hidden": "true" }, svg("use", { href: `#i-${name}` }));

export const button = (selector, attributes, ...children) =>
  h(`button${selector}`, { type: "button", ...attributes }, ...children);

export const iconButton = (name, label, onclick, attributes = {}) =>
  button(".round.quiet", { "aria-label": label, title: label, onclick, ...attributes }, icon(name));

export const empty = (name, title, text) => h("div.empty", {}, icon(name), h("strong", {}, title), h("p", {}, text));

export const sentence = (text) => text.charAt(0).toUpperCase() + text.slice(1);

export const clock = (nanoseconds) =>
  new Date(nanoseconds / 1e6).toLocaleTimeString([], { hour: "numeric", minute: "2-digit" });

/** Replaces its children. The focus passes to the new element that has the same `data-key`. */
export function fill(parent, ...children) {
  const key = parent.contains(document.activeElement) && document.activeElement.dataset.key;
  parent.replaceChildren(...children.flat().filter(Boolean));
  if (key) parent.querySelector(`[data-key="${CSS.escape(key)}"]`)?.focus({ preventScroll: true });
}

/** A live region is read out at every write, so an unchanged text is left alone. */
export function write(node, text) {
  if (node.textContent !== text) node.textContent = text;
}

/** Makes a tab list work, and keeps its choice over a reload. Returns what selects a tab by id. */
export function tabs(list) {
  const all = [...list.children];
  const select = (id) => {
    for (const tab of all) {
      tab.setAttribute("aria-selected", tab.id === id);
      tab.tabIndex = tab.id === id ? 0 : -1;
      document.getElementById(tab.getAttribute("aria-controls")).hidden = tab.id !== id;
    }
  };
  const choose = (tab) => {
    select(tab.id);
    sessionStorage.setItem(all[0].id, tab.id);
    tab.focus();
  };
  for (const tab of all) {
    tab.addEventListener("click", () => choose(tab));
    tab.addEventListener("keydown", ({ key }) => {
      const shown = all.filter((one) => !one.hidden);
      const step = { ArrowRight: 1, ArrowLeft: -1 }[key];
      if (step) choose(shown.at((shown.indexOf(tab) + step) % shown.length));
    });
  }
  select(sessionStorage.getItem(all[0].id) ?? all[0].id);
  return select;
}
