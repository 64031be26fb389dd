// One student: every mark, the overrides, the penalty and the overall comment.
import { act, app, go } from "./app.js";
import { fill, h, heading, score } from "./dom.js";
import { Editor } from "./editor.js";
import { LEFT_TO_BROWSER } from "./keys.js";
import { guide, readingKeys, work } from "./work.js";

const ABOUT = {
  "the total":
    "Replaces the sum of the questions, as for a notebook that timed out. It needs a reason.",
  "the penalty": "Points that are taken off the total. A penalty of 0 excuses a late student.",
  "the comment": "A comment on the whole homework, which the student sees.",
};
const COLUMNS = [
  [""],
  ["Tests"],
  ["Points"],
  ["Comment", "the student sees this"],
  ["Reason", "only markers see this"],
];

export function studentView(data) {
  const { student, rows } = data;
  const editors = rows.map(({ entry }) => new Editor(entry, student.label));
  const lines = rows.map((row, i) => drawLine(row, editors[i], data.sum));
  const pane = h("section.work"); // shows the work for the chosen row
  let current = -1;

  function selectRow(i) {
    if (i === current) return;
    lines[current]?.classList.remove("chosen");
    lines[i].classList.add("chosen");
    current = i;
    app.place.item = rows[i].entry.item;
    fill(pane, drawDetails(rows[i], data.elsewhere));
    pane.scrollTop = 0;
  }

  for (const [i, line] of lines.entries()) {
    line.addEventListener("focusin", () => selectRow(i));
    line.onclick = ({ target }) => {
      if (!target.matches("input, textarea")) editors[i].focus();
    };
  }

  /** In a text, an arrow moves the caret until it reaches the end. Then it changes the row. */
  function stepThroughRows({ target }, by) {
    if (target.matches("textarea")) {
      const end = by > 0 ? target.value.length : 0;
      if (target.selectionStart !== end) return LEFT_TO_BROWSER;
    }
    editors[current + by]?.focus();
  }

  /** Save the chosen row, and every other row that has been changed. */
  async function saveRows(event) {
    const chosen = editors[current];
    chosen.refuseUnseen(event);
    for (const editor of editors.filter((each) => each.changed || each === chosen)) {
      if (editor !== editors[current]) editor.focus();
      if (!(await editor.save())) return;
    }
    await go({ ...app.place, item: chosen.entry.item }, "replaceState");
  }

  const open = (place) => act(() => go({ view: "student", ...place }));
  const head = COLUMNS.map(([title, readers]) => h("th", title, h("div.quiet", readers)));
  const notes = data.notes.map((note) => h("li", note));
  const marks = h(
    "div.scrolls",
    student.needs.length > 0 && h("p.notice", student.needs.join(" · ")),
    h("table.marks", h("tr", head), lines),
    h("ul.notes", notes),
  );
  const sheet = h("div.sheet", heading(data, h("span.score", score(student))), marks);
  return {
    element: h("div.student", sheet, pane),
    editors,
    currentEditor: () => editors[current],
    focus() {
      selectRow(findFirstRow(data));
      editors[current].focusHome();
    },
    takeText: (text) => editors[current].takeText(text),
    keys: {
      ...readingKeys,
      Enter: (event) => act(() => saveRows(event)),
      Escape: () => editors[current].focusHome(),
      ArrowDown: (event) => stepThroughRows(event, 1),
      ArrowUp: (event) => stepThroughRows(event, -1),
      ArrowLeft: () => open({ student: data.previous }),
      ArrowRight: () => open({ student: data.next }),
      n: () => open({ student: student.handle, onward: true }),
      c: () => editors[current].comment.focus(),
      r: () => editors[current].reason.focus(),
      t: () => editors.find(({ entry }) => entry.item === "the total").focus(),
      x: () => editors[current].discard(),
    },
    hints: {
      "↑ ↓": "row",
      Enter: "save",
      ";t": "total",
      ";n": "next to look at",
      "← →": "neighbours",
    },
  };
}

/** The row that was asked for, or else the one that most needs the marker. */
function findFirstRow({ rows, item, student }) {
  const wishes = [
    (entry) => entry.item === item,
    (entry) => entry.unconfirmed || entry.in_doubt || entry.old_comment,
    (entry) => entry.item === "the total" && student.score === null,
    (entry) => entry.item === "the penalty" && student.late && student.penalty === null,
    (entry) => entry.unmarked,
  ];
  const places = wishes.map((wish) => rows.findIndex((row) => wish(row.entry)));
  return places.find((place) => place >= 0) ?? 0;
}

/** Return what the marker still has to do in this row, or "". */
function describeState(entry) {
  if (entry.unconfirmed || entry.old_comment) return "confirm";
  if (entry.in_doubt) return "decide";
  return entry.unmarked ? "to do" : "";
}

function drawLine({ entry, automatic, earned }, editor, sum) {
  const state = describeState(entry);
  const title = h("th", entry.title, state && h("span.tag", state));
  if (entry.item === "the comment") {
    editor.home = h("td", { colSpan: 2, tabIndex: -1 });
    return h("tr", title, editor.home, h("td", editor.comment), h("td"));
  }
  if (entry.item === "the total") editor.points.placeholder = sum;
  if (automatic) editor.points.placeholder = earned ?? "";
  return h(
    entry.item === "the total" ? "tr.total" : "tr",
    title,
    h("td", automatic && (earned ?? "–")),
    h("td", editor.points, entry.item !== "the penalty" && h("span.quiet", ` / ${entry.worth}`)),
    h("td", editor.comment),
    h("td", editor.reason),
  );
}

function drawDetails(row, elsewhere) {
  const title = h("h2", row.entry.title);
  if (!row.work) {
    const notices = row.notices.map((notice) => h("p.notice", notice));
    return [title, notices, h("p", ABOUT[row.entry.item])];
  }
  const how = row.automatic && h("p.quiet", "Marked by tests. An override needs a reason.");
  return [title, how, work(row.work, elsewhere), guide(row.guide)];
}
