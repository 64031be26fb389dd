// The frame around the views: progress, tools, keys and the browser's history.
//
// A view is an object with:
//   element        what it shows
//   keys, hints    its own commands by key, and those of them that the footer lists
// and where it needs them:
//   takeText       moves the focus to the field for some text that is about to be typed
//   focus          puts the focus where the marker begins
//   editors        the marks that it edits, of which currentEditor() gives the chosen one
//   isFinished     true if it says that a question has no answer left to mark
//   refresh        asks what other markers have done, and gives the progress
//   prepare        typesets the answers that may be wanted next
import { act, app, ask, go, tell } from "./app.js";
import { writeReports, zeroBlanks } from "./bulk.js";
import { classView } from "./class.js";
import { choose, showUnusedKeys, showUnusedText } from "./dialog.js";
import { $, button, fill, h, kbd } from "./dom.js";
import * as drafts from "./drafts.js";
import { showHelp } from "./help.js";
import { handleKey, handleText } from "./keys.js";
import { questionView } from "./question.js";
import { studentView } from "./student.js";

const VIEWS = { question: questionView, student: studentView, class: classView };
const REFRESH = 5000; // ms between looks at what other markers have done
const AFTER_PAINT = 30; // ms

const KEYS = {
  "[": () => turnToQuestion(-1),
  "]": () => turnToQuestion(1),
  q: () => visit({ view: "question", item: lastItem ?? progress[0]?.item }),
  l: () => visit({ view: "class", student: app.place.student }),
  b: () => act(goBack),
  u: () => act(showUnsaved),
  h: () => act(toggleNames),
  z: zeroBlanks,
  w: writeReports,
  "?": showHelp,
};

let view = { keys: {} };
let progress = [];
let lastItem; // the question that was marked last

const visit = (place) => act(() => go(place));

function goToAddress() {
  const place = Object.fromEntries(new URLSearchParams(location.hash.slice(1)));
  return go({ view: "question", ...place }, "replaceState");
}

function turnToQuestion(by) {
  const at = progress.findIndex((row) => row.item === lastItem);
  visit({ view: "question", item: progress.at((at + by) % progress.length)?.item });
}

async function goBack() {
  if (!history.state) return; // This is the first place in the page.
  await new Promise((resolve) => {
    addEventListener("popstate", resolve, { once: true });
    history.back();
  });
  await goToAddress();
}

async function toggleNames() {
  app.hidden = !app.hidden;
  try {
    await go(app.place, "replaceState");
  } catch (error) {
    app.hidden = !app.hidden;
    throw error;
  }
  tell("");
  sessionStorage.hidden = app.hidden;
  await ask("hide");
}

function isShown({ student, item }) {
  const editors = view.editors ?? [];
  return editors.some(({ entry }) => entry.student === student && entry.item === item);
}

const listDraftsNotShown = () => drafts.all().filter((draft) => !isShown(draft));

/** Show any unused text, and then go to a mark that was typed and not saved. */
async function showUnsaved() {
  if (drafts.unusedText()) await showUnusedText();
  const [draft] = listDraftsNotShown();
  if (!draft) return;
  const { student, item } = draft;
  const hasOwnView = progress.some((row) => row.item === item);
  try {
    await go({ view: hasOwnView ? "question" : "student", student, item });
  } catch (error) {
    return showUnreachable(draft, error.message);
  }
  if (!isShown(draft)) await showUnreachable(draft, "the homework no longer has this question");
}

/** Show a draft whose answer cannot be opened, so that it can be copied or discarded. */
async function showUnreachable(draft, why) {
  await showUnusedKeys();
  const whose = app.hidden ? "" : ` for ${draft.label}`;
  const typed = [draft.points, draft.comment, draft.reason].filter(Boolean);
  const body = [
    h("p.notice", `It cannot be opened: ${why}`),
    typed.map((text) => h("p.said", text)),
  ];
  const title = `What you typed in ${draft.title}${whose}`;
  const choice = await choose(title, body, { x: "Discard it" });
  drafts.set(draft, choice ? null : draft); // If it is kept, the other drafts now come before it.
}

function drawTab({ item, title, left, of, automatic }) {
  const todo = automatic ? `${left} to decide` : `${left} left`;
  const label = [
    h("b", title),
    h("span.quiet", left ? todo : "done"),
    h("progress", { max: of || 1, value: of - left }),
  ];
  const tab = button(label, "", () => visit({ view: "question", item }));
  tab.ariaCurrent = app.place.view === "question" && item === app.place.item;
  return tab;
}

function drawHeader() {
  const unsaved = listDraftsNotShown().length + (drafts.unusedText() ? 1 : 0);
  fill($("#progress"), progress.map(drawTab));
  fill(
    $("#tools"),
    unsaved > 0 && button(h("span.tag", `${unsaved} unsaved`), ";u", KEYS.u),
    button("Class", ";l", KEYS.l),
    button(app.hidden ? "Show names" : "Hide names", ";h", KEYS.h),
    button("Write reports", ";w", KEYS.w),
    button("Keys", ";?", showHelp),
  );
}

app.show = (data) => {
  if (data.view === "question") lastItem = data.item;
  progress = data.progress ?? progress;
  view = VIEWS[data.view](data);
  if (!view.element.isConnected) fill($("main"), view.element);
  const hints = Object.entries(view.hints).map(([key, what]) => h("span", kbd(key), what));
  fill($("#hints"), hints);
  drawHeader();
  view.focus?.();
  const shown = view;
  requestAnimationFrame(() => setTimeout(() => catchUp(shown), AFTER_PAINT));
};

/** Nothing depends on this: if it fails, the next move says why. */
async function catchUp(shown, prepare = true) {
  if (view !== shown || !shown.refresh) return;
  const now = await shown.refresh().catch(() => null);
  if (!now || view !== shown) return;
  if (JSON.stringify(now) !== JSON.stringify(progress)) {
    progress = now;
    drawHeader();
  }
  if (prepare) await shown.prepare().catch(() => {});
}

async function start() {
  const first = await ask("start");
  progress = first.progress;
  app.hidden = JSON.parse(sessionStorage.hidden ?? first.hidden);
  document.title = `Marking ${first.homework}`;
  $("#homework").textContent = first.homework;
  try {
    await goToAddress();
  } catch (error) {
    await go({ view: "class" }, "replaceState");
    throw error;
  }
}

addEventListener("keydown", (event) => {
  if (!app.busy) handleKey(event, view, { ...KEYS, ...view.keys });
});
addEventListener("beforetext", (event) => {
  if (!app.busy) handleText(event, view);
});
addEventListener("drafts", drawHeader);
addEventListener("popstate", () => act(goToAddress));
addEventListener("pagehide", () => ask("leave", { seat: app.seat }).catch(() => {}));
setInterval(() => catchUp(view, false), REFRESH);
act(start);
