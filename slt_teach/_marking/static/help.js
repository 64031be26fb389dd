// The list of keys that ;? shows.
import { act } from "./app.js";
import { choose } from "./dialog.js";
import { h, kbd } from "./dom.js";

const ABOUT = `Digits go to the points, and other text to the comment. For a command, press ; and
  then its key. In the class list, that key alone is enough.`;
const HELP = {
  "Marking a question": {
    Enter: "Save, and on to the next that is to do",
    ";c ;r": "The comment; the reason",
    "Shift+Enter": "A new line in either",
    Esc: "Back to the points",
    "↓ ↑": "Reuse a comment",
    ";x": "Discard what you typed, or get it back",
    ";n": "Skip to the next that is to do",
    "← →": "The previous and the next student",
    ";p ;s ;e": "The question; the solution; the student's other text or code",
    "Space PgDn PgUp": "Scroll the answer",
    "Shift+PgDn": "Scroll the rubric and the solution",
    ";v": "All of this student's marks",
  },
  Anywhere: {
    ";[ ;]": "The previous and the next question",
    ";q ;l": "Mark a question; list the class",
    ";b": "Back to where you were",
    ";u": "What you typed and did not save",
    ";h": "Hide or show names",
    ";z": "Give 0 to the blank answers",
    ";w": "Write the reports",
  },
  "One student": {
    "↑ ↓ ;t": "Choose a row; the total",
    Enter: "Save, and confirm this row",
    ";n": "The next student to look at",
  },
  "The class": { "/": "Find a student", p: "A penalty for all who are late" },
};

function drawRow([keys, what]) {
  return h("tr", h("td", keys.split(" ").map(kbd)), h("td", what));
}

function drawPart([title, keys]) {
  return h("div", h("h3", title), h("table", Object.entries(keys).map(drawRow)));
}

export function showHelp() {
  const parts = Object.entries(HELP).map(drawPart);
  return act(() => choose("Keys", [h("p", ABOUT), h("div.help", parts)]));
}
