// Fits formulas to a narrow page. MathJax 3 breaks no lines, so we do, and shrink what will not break.

import { make } from "../../../slt_helpers/live/_browser/dom.js";

// Where a line may begin, from the best place to the worst. MathJax notes the room before a sign.
const BREAKS = [
  (part) => Number.parseFloat(part.previousSibling?.querySelector("mjx-mspace")?.style.width) >= 1,
  (part) => part.matches("mjx-mo[space='4']"),
  (part) => part.matches("mjx-mo[space='3']"),
  (part) => part.matches("[space='2']"),
];
const SMALLEST_TYPE = 11; // pixels. A formula that would need less scrolls sideways.
const PAPER_WIDTH = 590; // pixels of text on A4 or Letter, with wide margins

// Boxes within boxes, so that the browser breaks inside one only if it is wider than a line.
function boxed(parts, starts, depth = 0) {
  if (depth === BREAKS.length) return [make("span", { class: "site-unbroken" }, ...parts)];
  const runs = [];
  for (const part of parts) {
    if (!runs.length || starts.get(part) === depth) runs.push([]);
    runs.at(-1).push(part);
  }
  return runs.map((run) => make("span", { class: "site-run" }, ...boxed(run, starts, depth + 1)));
}

function allowBreaks(math) {
  const parts = [...math.children];
  const starts = new Map(parts.map((part) => [part, BREAKS.findIndex((may) => may(part))]));
  math.replaceChildren(...boxed(parts, starts));
  math.classList.add("site-broken");
}

function fit(block) {
  const overflows = () => block.scrollWidth > block.clientWidth + 1;
  const formulas = [...block.querySelectorAll("mjx-math")];
  for (const math of formulas) math.style.fontSize = "";
  for (const math of formulas) {
    if (math.offsetWidth <= block.clientWidth) continue;
    if (!math.matches(".site-broken")) allowBreaks(math);
    let size = Number.parseFloat(getComputedStyle(math).fontSize);
    while (overflows() && (size -= 0.5) >= SMALLEST_TYPE) math.style.fontSize = `${size}px`;
  }
}

function listBlocks() {
  const formulas = [...document.querySelectorAll("mjx-math")];
  return [...new Set(formulas.map((math) => math.closest("div.math, p")))].filter(Boolean);
}

export async function fitFormulas() {
  await window.MathJax?.startup?.promise;
  await document.fonts.ready;
  const widths = new Map();
  const sizes = new ResizeObserver((changes) => {
    for (const { target, contentRect } of changes) {
      if (widths.get(target) !== contentRect.width) requestAnimationFrame(() => fit(target));
      widths.set(target, contentRect.width);
    }
  });
  for (const block of listBlocks()) sizes.observe(block);
}

// No script runs while a browser lays out the paper, so the formulas must fit before that.
export function fitFormulasToPaper() {
  const { style } = document.querySelector("article");
  style.width = `${PAPER_WIDTH}px`;
  listBlocks().forEach(fit);
  style.width = "";
  addEventListener("afterprint", () => listBlocks().forEach(fit), { once: true });
}
