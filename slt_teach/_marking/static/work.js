// A student's work and our guide to it. Their HTML comes from the server, which escapes all text.
import { ask } from "./app.js";
import { $, h, kbd } from "./dom.js";

const typeset = await window.typesetter;
const KEPT = 40;
const ready = new Map(); // by the HTML itself, so that nothing here can be out of date
const unfolded = { prompt: false, solution: false, elsewhere: false };

function rendered(html) {
  let element = ready.get(html);
  if (!element) {
    element = h("div.prose", { innerHTML: html });
    typeset(element);
  }
  ready.delete(html);
  ready.set(html, element);
  if (ready.size > KEPT) ready.delete(ready.keys().next().value);
  return element;
}

/** The browser reads a formula's outlines when it first lays them out, and remembers them. */
function measure(element) {
  if (element.isConnected) return;
  const wings = h("div.wings", element);
  document.body.append(wings);
  wings.getBoundingClientRect();
  wings.remove();
}

/** Typeset these students' answers and fetch their pictures, while the marker reads. */
export async function prepare(item, students) {
  const { answers } = await ask("ahead", { item, students });
  for (const html of answers) {
    measure(rendered(html));
    await new Promise(setTimeout); // let a key through
  }
}

/** It is typeset when first opened, and stays as the marker left it unless `open` insists. */
function fold(name, title, html, open = false) {
  const summary = h("summary", { tabIndex: -1 }, title, kbd(`;${name[0]}`));
  const details = h("details", { id: name }, summary);
  const set = (value) => {
    details.open = value;
    if (value && details.children.length === 1) details.append(copy(html));
  };
  summary.onmousedown = (event) => event.preventDefault();
  summary.onclick = (event) => {
    event.preventDefault();
    unfolded[name] = !details.open;
    set(unfolded[name]);
    details.scrollIntoView({ block: "nearest" });
  };
  set(open || unfolded[name]);
  return details;
}

const copy = (html) => rendered(html).cloneNode(true);

export function guide({ title, prompt, solution, rubric }) {
  return [
    title && h("div.title.quiet", copy(title)),
    rubric && h("div.rubric", h("h2", "Rubric"), copy(rubric)),
    fold("prompt", "Question", prompt),
    solution && fold("solution", "Solution", solution, !rubric),
  ];
}

/** An answer, below the notices about it. `elsewhere` is the student's text under no question. */
export function work({ html, notices, all_code: allCode, has_changed: hasChanged }, elsewhere) {
  const rest = allCode ?? elsewhere;
  const title = allCode ? "All of this student's code" : "This student's text under no question";
  const isOpen = !html || (hasChanged && !allCode); // What has changed may be that text.
  return [
    notices.map((notice) => h("p.notice", notice)),
    html && h("div.answer", rendered(html)),
    rest && fold("elsewhere", title, rest, isOpen),
  ];
}

const toggle = (name) => () => $(`#${name} summary`)?.click();
const scroll = (pages) => () => $(".work").scrollBy(0, pages * $(".work").clientHeight);

export const readingKeys = {
  p: toggle("prompt"),
  s: toggle("solution"),
  e: toggle("elsewhere"),
  " ": scroll(0.8),
  "Shift+ ": scroll(-0.8),
  PageDown: scroll(0.8),
  PageUp: scroll(-0.8),
  "Shift+PageDown": () => $(".guide")?.scrollBy(0, 200),
  "Shift+PageUp": () => $(".guide")?.scrollBy(0, -200),
};
