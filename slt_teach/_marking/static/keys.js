// Which key presses are commands. Letters mean nothing in a field for points, so there they are.
import { choose } from "./dialog.js";
import { h, kbd } from "./dom.js";

export const LEFT_TO_BROWSER = Symbol("what a command returns if the key should act as usual");
const EVEN_IN_TEXT = /^(Enter|Escape|ArrowUp|ArrowDown|(Shift\+)?Page(Up|Down))$/;

/** The name of the command that this press stands for, or "" if it is typing. */
export function command(event) {
  const { key, target } = event;
  const held = event.ctrlKey || event.metaKey;
  if (event.isComposing || (held && !event.getModifierState("AltGraph"))) return "";
  if (event.altKey && !"[]".includes(key)) return "";
  const shifted = event.shiftKey && (key.length > 1 || key === " ");
  const name = shifted ? `Shift+${key}` : key.replace(/^[A-Z]$/, (letter) => letter.toLowerCase());
  if (target.matches("button, a") && ["Enter", " "].includes(name)) return "";
  if (target.matches("textarea, [type=search]")) return EVEN_IN_TEXT.test(name) ? name : "";
  if (target.matches(".points.unsaved") && /^Arrow(Left|Right)$/.test(name)) {
    const edge =
      name === "ArrowLeft" ? target.selectionStart : target.value.length - target.selectionEnd;
    if (edge > 0) return "";
  }
  return name;
}

const HELP = {
  "Marking a question": {
    Enter: "Save, and on to the next that is to do",
    "c r": "The comment; the reason",
    "Shift+Enter": "A new line in either",
    "↓ ↑": "Reuse a comment, with its usual mark",
    Esc: "Back to the points; there, drop what you typed",
    n: "Skip to the next that is to do",
    "← →": "The previous and the next student",
    "p s e": "The question; the solution; text under no question",
    "Space PgDn PgUp": "Scroll the answer",
    "Shift+PgDn": "Scroll the rubric and the solution",
    v: "All of this student's marks",
  },
  Anywhere: {
    "[ ]": "The previous and the next question",
    "q l": "Mark a question; list the class",
    b: "Back to where you were",
    u: "What you typed and did not save",
    h: "Hide or show names",
    z: "Give 0 to the blank answers",
    w: "Write the reports",
  },
  "One student": {
    "↑ ↓ t": "Choose a row; the total",
    Enter: "Save, and confirm this row",
    n: "The next student to look at",
  },
  "The class": { "/": "Find a student", p: "A penalty for all who are late" },
};

export function help() {
  const row = ([keys, what]) => h("tr", h("td", keys.split(" ").map(kbd)), h("td", what));
  const part = ([title, keys]) =>
    h("div", h("h3", title), h("table", Object.entries(keys).map(row)));
  return choose("Keys", h("div.help", Object.entries(HELP).map(part)));
}
