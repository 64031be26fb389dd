// The whole class, with those who need attention first.
import { act, app, go } from "./app.js";
import { penalizeLate, zeroBlanks } from "./bulk.js";
import { button, counted, fill, h, score } from "./dom.js";

const plain = (text) => text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();
const urgency = (student) => (student.needs.length ? 0 : 1 + student.final);

export function classView({ students, questions, chosen }) {
  const search = h("input", {
    type: "search",
    placeholder: "Find a student  /",
    ariaLabel: "Find",
  });
  const body = h("tbody");
  const open = (student) => student && act(() => go({ view: "student", student: student.handle }));
  const everybody = students
    .toSorted((a, b) => urgency(a) - urgency(b))
    .map((student) => ({ ...student, row: line(student, () => open(student)) }));
  let shown = everybody;
  let current = 0;

  const select = (i) => {
    body.querySelector(".chosen")?.classList.remove("chosen");
    current = Math.max(0, Math.min(i, shown.length - 1));
    if (!shown.length) return;
    shown[current].row.classList.add("chosen");
    shown[current].row.scrollIntoView({ block: "nearest" });
    app.place.student = shown[current].handle;
  };
  const list = () =>
    fill(
      body,
      shown.map((student) => student.row),
    );
  search.oninput = () => {
    const words = plain(search.value).split(/\s+/);
    const text = ({ label, detail, needs }) => plain(`${label} ${detail} ${needs}`);
    shown = everybody.filter((student) => words.every((word) => text(student).includes(word)));
    list();
    select(0);
  };
  list();

  const count = (test) => students.filter(test).length;
  const tally = [
    `${count((s) => s.final)} final`,
    `${count((s) => !s.final && s.score !== null)} provisional`,
    `${count((s) => s.score === null)} with no score`,
    `${count((s) => s.needs.length)} to look at`,
  ];
  const titles = [h("th", "Student"), questions.map((name) => h("th.number.each", name))];
  const last = [h("th.number", "Penalty"), h("th.number", "Score"), h("th", "Needs")];
  const move = (by) => () => select(current + by);
  return {
    element: h(
      "div.sheet",
      h(
        "div.heading",
        h("h1", counted(students.length, "student")),
        h("span.quiet.tally", tally.join(" · ")),
        h("span.place", search),
        button("Blank answers get 0", "z", zeroBlanks),
        button("Late penalty", "p", penalizeLate),
      ),
      h("div.scrolls", h("table.class", h("thead", h("tr", titles, last)), body)),
    ),
    focus: () => select(shown.findIndex((student) => student.handle === chosen)),
    takeText(text) {
      if (text !== " ") search.focus();
    },
    keys: {
      ArrowDown: move(1),
      ArrowUp: move(-1),
      PageDown: move(15),
      PageUp: move(-15),
      Enter: () => open(shown[current]),
      Escape: () => search.blur(),
      "/": () => search.focus(),
      p: penalizeLate,
    },
    hints: { "↑ ↓": "choose", Enter: "open", "/": "find", q: "mark" },
  };
}

function line(student, onclick) {
  const { label, detail, points, penalty, needs, unmarked, noted } = student;
  return h(
    "tr",
    { onclick },
    h("td", label, " ", h("span.quiet", detail)),
    points.map((value) => h("td.number.each", value ?? h("span.quiet", "–"))),
    h("td.number", penalty ? `−${penalty}` : penalty),
    h("td.number", score(student)),
    h(
      "td",
      needs.map((need) => h("span.tag", need)),
      unmarked.length > 0 && h("span.quiet", ` ${unmarked.length} to mark`),
      noted && h("span.quiet", " (has notes)"),
    ),
  );
}
