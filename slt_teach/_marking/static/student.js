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
const STALE = `The notebook has changed since this total was given. Enter confirms the total.
  To score the new copy by its questions, empty the total first.`;

export function studentView(data) {
  const { student, rows } = data;
  const editors = rows.map(({ entry }) => new Editor(entry, student.label));
  const pane = h("section.work");
  let current = -1;

  const select = (i) => {
    if (i === current) return;
    current = i;
    app.place.item = rows[i].entry.item;
    lines.forEach((each, k) => {
      each.classList.toggle("chosen", k === i);
    });
    fill(pane, details(rows[i], data.elsewhere));
    pane.scrollTop = 0;
  };
  const lines = rows.map((row, i) => line(row, editors[i], data.sum));
  lines.forEach((each, i) => {
    each.addEventListener("focusin", () => select(i));
    each.onclick = ({ target }) => target.matches("input, textarea") || editors[i].focus();
  });

  const step = (by) => (event) => {
    const { selectionStart: at, value, type } = event.target;
    if (type === "textarea" && at !== (by > 0 ? value.length : 0)) return LEFT_TO_BROWSER;
    editors[current + by]?.focus();
  };
  const save = async () => {
    for (const editor of editors.filter((each, i) => each.changed || i === current)) {
      if (editor !== editors[current]) editor.focus();
      if (!(await editor.save())) return;
    }
    await go(app.place, "replaceState");
  };
  const open = (place) => () => act(() => go({ view: "student", ...place }));
  const titles = ["", "Tests", "Points", "Comment", "Reason"];
  const readers = { Comment: "the student sees this", Reason: "only markers see this" };
  const head = titles.map((title) => h("th", title, h("div.quiet", readers[title])));
  return {
    element: h(
      "div.student",
      h(
        "div.sheet",
        heading(data, h("span.score", score(student))),
        h(
          "div.scrolls",
          student.needs.length > 0 && h("p.notice", student.needs.join(" · ")),
          h("table.marks", h("tr", head), lines),
          h(
            "ul.notes",
            data.notes.map((note) => h("li", note)),
          ),
        ),
      ),
      pane,
    ),
    focus: () => editors[current < 0 ? first(data) : current].rest(),
    keys: {
      ...readingKeys,
      Enter: () => act(save),
      Escape: (event) => editors[current].escape(event),
      ArrowDown: step(1),
      ArrowUp: step(-1),
      ArrowLeft: open({ student: data.previous }),
      ArrowRight: open({ student: data.next }),
      n: open({ student: student.handle, onward: true }),
      c: () => editors[current].comment.focus(),
      r: () => editors[current].reason.focus(),
      t: () => editors.at(-3).focus(),
    },
    hints: {
      "↑ ↓": "row",
      Enter: "save",
      t: "total",
      n: "next to look at",
      "← →": "neighbours",
    },
  };
}

/** The row that was asked for, or else the one that most needs the marker. */
function first({ rows, item, student }) {
  const wishes = [
    (entry) => entry.item === item,
    (entry) => entry.unconfirmed,
    (entry) => entry.item === "the total" && student.score === null,
    (entry) => entry.item === "the penalty" && student.late && student.penalty === null,
    (entry) => entry.unmarked,
  ];
  const places = wishes.map((wish) => rows.findIndex((row) => wish(row.entry)));
  return places.find((place) => place >= 0) ?? 0;
}

function line({ entry, automatic, earned }, editor, sum) {
  const state = (entry.unconfirmed && "confirm") || (entry.unmarked && "to do");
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

function details(row, elsewhere) {
  const title = h("h2", row.entry.title);
  if (!row.work) {
    return [title, row.entry.unconfirmed && h("p.notice", STALE), h("p", ABOUT[row.entry.item])];
  }
  const how = row.automatic && h("p.quiet", "Marked by tests. An override needs a reason.");
  return [title, how, work(row.work, row.automatic ? "" : elsewhere), guide(row.guide)];
}
