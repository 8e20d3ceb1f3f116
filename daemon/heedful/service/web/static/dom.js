// Builds the page from elements and text nodes, never from markup, so that users' text stays text.

export const $ = (id) => document.getElementById(id);

export function h(tag, attributes = {}, ...children) {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) element[name] = value;
    else if (value !== false) element.setAttribute(name, value === true ? "" : value);
  }
  element.append(...children.flat().filter(Boolean));
  return element;
}

export function iconButton(icon, label, work) {
  const [svg, use] = ["svg", "use"].map((tag) => document.createElementNS("http://www.w3.org/2000/svg", tag));
  use.setAttribute("href", `#i-${icon}`);
  svg.append(use);
  return h("button", { class: "icon", "aria-label": label, onclick: acting(work) }, svg);
}

// Rows that have not changed stay as they are, and the focus stays in its place, so that a keyboard or a
// screen reader is not thrown back to the top by somebody else's change.
export function fill(parent, rows, build, ifEmpty = "") {
  const controls = () => [...parent.querySelectorAll("button, input, a")];
  const focused = controls().indexOf(document.activeElement);
  const old = [...parent.children];
  const children = rows.map((row) => {
    const key = JSON.stringify(row);
    const at = old.findIndex((child) => child.rowKey === key);
    return at < 0 ? Object.assign(build(row), { rowKey: key }) : old.splice(at, 1)[0];
  });
  if (!rows.length && ifEmpty) children.push(h("li", { class: "hint", lang: "en" }, ifEmpty));
  for (const child of old) child.remove();
  children.forEach((child, at) => parent.children[at] === child || parent.insertBefore(child, parent.children[at]));
  if (focused >= 0 && !parent.contains(document.activeElement)) (controls()[focused] ?? controls().at(-1))?.focus();
}

export const capital = (text) => text.charAt(0).toUpperCase() + text.slice(1);

let toastTimer;
export function toast(text, undo) {
  const hide = () => $("toast").replaceChildren();
  const button = undo && h("button", { class: "quiet", onclick: acting(() => undo().then(hide)) }, "Undo");
  $("toast").replaceChildren(h("p", { class: "row" }, h("span", {}, text), button));
  clearTimeout(toastTimer);
  toastTimer = setTimeout(hide, 7000);
}

// An event handler that ignores a second tap while it works, and shows a failure in its form or as a toast.
export function acting(work) {
  let busy = false;
  return async (event) => {
    const source = event.currentTarget;
    const button = event.submitter ?? source;
    const error = source.closest("form")?.querySelector(".error");
    if (event.type === "submit") event.preventDefault();
    if (busy && event.type !== "change") return;
    busy = true;
    button.setAttribute("aria-busy", "true");
    error?.replaceChildren();
    try {
      await work(source, event);
    } catch (failure) {
      if (source.type === "checkbox") source.checked = !source.checked;
      if (error) error.textContent = failure.message;
      else toast(failure.message);
    } finally {
      busy = false;
      button.removeAttribute("aria-busy");
    }
  };
}

// The box is free for the next words at once, and gets these back if they could not be sent.
export function onEntry(form, send) {
  form.onsubmit = async (event) => {
    event.preventDefault();
    const box = form.elements.text;
    const text = box.value;
    box.value = "";
    try {
      await send(text, event);
    } catch (failure) {
      box.value ||= text;
      toast(failure.message);
    }
  };
}
