// Building the page. A string among the children is always text.

/** An element such as h("p.quiet", { title }, "text", child). Empty children are left out. */
export function h(description, ...children) {
  const [tag, ...classes] = description.split(".");
  const element = document.createElement(tag);
  element.classList.add(...classes);
  if (children[0]?.constructor === Object) Object.assign(element, children.shift());
  if (children.length) fill(element, ...children);
  return element;
}

export function fill(element, ...children) {
  element.replaceChildren(...children.flat(Infinity).filter((child) => child || child === 0));
}

export const $ = (selector) => document.querySelector(selector);

export const kbd = (key) => h("kbd", key);

export const counted = (count, noun) => `${count} ${noun}${count === 1 ? "" : "s"}`;

/** A button that leaves the keyboard where it was. */
export function button(label, key, onclick) {
  const onmousedown = (event) => event.preventDefault();
  return h("button", { type: "button", onclick, onmousedown }, label, key && kbd(key));
}

export function score({ score, most, final }) {
  if (score === null) return h("span.provisional", "no score");
  const figure = `${score} / ${most}`;
  return final ? h("b", figure) : h("span.provisional", `${figure} provisional`);
}

export function heading({ student, place, of }, ...more) {
  return h(
    "div.heading",
    h("h1", student.label),
    h("span.quiet", student.detail),
    student.late && h("span.tag", "late"),
    more,
    h("span.quiet.place", `${place} of ${of}`),
  );
}
