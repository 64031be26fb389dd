// One question: an answer, the rubric beside it, and the mark.
import { act, app, ask, go } from "./app.js";
import { Comments } from "./comments.js";
import { $, button, fill, h, heading } from "./dom.js";
import { Editor } from "./editor.js";
import { LEFT_TO_BROWSER } from "./keys.js";
import { guide, prepare, readingKeys, work } from "./work.js";

const known = new Map(); // each question's comments, to show until the server has counted again

export function questionView(data) {
  const open = (student) => () => act(() => go({ view: "question", item: data.item, student }));
  const keys = { ...readingKeys, ArrowLeft: open(data.previous), ArrowRight: open(data.next) };
  return (data.student ? marking : finished)(data, keys);
}

/** The guide stays in place from one answer to the next, which spares laying it out again. */
function beside(data, sheet, form) {
  const about = JSON.stringify([data.item, data.guide]);
  const shown = $("main > .question");
  if (shown?.about !== about) {
    return h("div.question", { about }, sheet, h("aside", h("div.guide", guide(data.guide)), form));
  }
  shown.firstChild.replaceWith(sheet);
  $("aside > .form")?.remove();
  if (form) $("aside").append(form);
  return shown;
}

function finished(data, keys) {
  const { item, progress } = data;
  const { title } = progress.find((row) => row.item === item);
  const next = progress.find((row) => row.left);
  const Enter = () => act(() => go({ view: "question" }));
  const onward = button(next ? `On to ${next.title}` : "See the class", "Enter", Enter);
  const done = h("section.work.done", h("h1", `Nothing is left to mark in ${title}`), onward);
  return {
    element: beside(data, done),
    keys: { ...keys, Enter },
    hints: { "← →": "look through the answers" },
  };
}

function marking(data, keys) {
  const { student, entry, item } = data;
  const editor = new Editor(entry, student.label);
  const comments = new Comments(editor, known.get(item) ?? []);
  let likely;
  const onward = () => go({ ...app.place, onward: true, likely });
  const Enter = () => act(async () => (await editor.save()) && onward());
  const v = () => act(() => go({ ...app.place, view: "student" }));
  const others = h("span");

  const save = button(entry.unconfirmed ? "Confirm" : "Save and next", "Enter", Enter);
  save.tabIndex = -1; // Tab leads from the points to the comment
  const field = (title, who, control) => h("label", title, h("span.quiet", who), control);
  const form = h(
    "div.form",
    h("div.line", h("label.mark", entry.title, editor.points, `of ${entry.worth}`), save),
    field("Comment", " · the student sees this", editor.comment),
    comments.element,
    field("Reason", " · only markers see this", editor.reason),
  );
  const step = (by) => (event) => {
    const { comment, reason } = editor;
    const writing = event.target === comment && comments.chosen < 0;
    const inText = writing && (by < 0 || comment.selectionStart < comment.value.length);
    return event.target === reason || inText ? LEFT_TO_BROWSER : comments.step(by);
  };
  return {
    element: beside(
      data,
      h(
        "div.sheet",
        heading(data, others, button("All their marks", "v", v)),
        h("section.work", work(data.work, data.elsewhere)),
      ),
      form,
    ),
    focus: () => editor.focus(),
    keys: {
      ...keys,
      Enter,
      v,
      n: () => act(onward),
      c: () => editor.comment.focus(),
      r: () => editor.reason.focus(),
      ArrowDown: step(1),
      ArrowUp: step(-1),
      Escape(event) {
        editor.escape(event);
        comments.narrow();
      },
    },
    hints: { c: "comment", n: "skip", b: "back", "← →": "neighbours", Space: "scroll" },
    async refresh() {
      const now = await ask("tally", { seat: app.seat, item, student: student.handle });
      likely = now.likely;
      known.set(item, now.comments);
      comments.update(now.comments);
      const marked = now.version > editor.entry.seen.version;
      const text = marked ? "somebody else has just marked this" : "open in another tab";
      fill(others, (marked || now.shared) && h("span.tag", text));
      return now.progress;
    },
    prepare: () => prepare(item, [likely, data.next, data.previous]),
  };
}
