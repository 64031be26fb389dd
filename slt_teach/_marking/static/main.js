// The frame around the views: progress, tools, keys and the browser's history.
import { act, app, ask, go, tell } from "./app.js";
import { writeReports, zeroBlanks } from "./bulk.js";
import { classView } from "./class.js";
import { $, button, fill, h, kbd } from "./dom.js";
import * as drafts from "./drafts.js";
import { command, help, LEFT_TO_BROWSER } from "./keys.js";
import { questionView } from "./question.js";
import { studentView } from "./student.js";

const VIEWS = { question: questionView, student: studentView, class: classView };
const REFRESH = 5000; // ms between looks at what other markers have done
let view = { keys: {} };
let progress = [];
let lastItem; // the question that was marked last

const visit = (place) => act(() => go(place));
const inAddress = () => ({
  view: "question",
  ...Object.fromEntries(new URLSearchParams(location.hash.slice(1))),
});

function outOfSight() {
  const { view, student, item } = app.place;
  const shown = (draft) => draft.student === student && (view === "student" || draft.item === item);
  return drafts.all().filter((draft) => !shown(draft));
}

function turn(by) {
  const at = progress.findIndex((row) => row.item === lastItem);
  visit({ view: "question", item: progress.at((at + by) % progress.length)?.item });
}

const KEYS = {
  "[": () => turn(-1),
  "]": () => turn(1),
  q: () => visit({ view: "question", item: lastItem ?? progress[0]?.item }),
  l: () => visit({ view: "class", student: app.place.student }),
  b: () => history.state > 0 && history.back(),
  z: zeroBlanks,
  w: writeReports,
  "?": help,
  u() {
    const [draft] = outOfSight();
    if (!draft) return;
    const { student, item } = draft;
    visit({
      view: progress.some((row) => row.item === item) ? "question" : "student",
      student,
      item,
    });
  },
  h: () =>
    act(async () => {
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
    }),
};

function frame() {
  const tab = ({ item, title, left, of }) => {
    const label = [h("b", title), h("span.quiet", left ? `${left} left` : "done")];
    const element = button([label, h("progress", { max: of || 1, value: of - left })], "", () =>
      visit({ view: "question", item }),
    );
    element.ariaCurrent = app.place.view === "question" && item === app.place.item;
    return element;
  };
  fill($("#progress"), progress.map(tab));
  const unsaved = outOfSight();
  fill(
    $("#tools"),
    unsaved.length > 0 && button(h("span.tag", `${unsaved.length} unsaved`), "u", KEYS.u),
    button("Class", "l", KEYS.l),
    button(app.hidden ? "Show names" : "Hide names", "h", KEYS.h),
    button("Write reports", "w", KEYS.w),
    button("Keys", "?", help),
  );
}

app.show = (data) => {
  if (data.view === "question") lastItem = data.item;
  progress = data.progress ?? progress;
  view = VIEWS[data.view](data);
  if (!view.element.isConnected) fill($("main"), view.element);
  fill(
    $("#hints"),
    Object.entries(view.hints).map(([key, what]) => h("span", kbd(key), what)),
  );
  frame();
  view.focus?.();
  const shown = view;
  requestAnimationFrame(() => setTimeout(() => catchUp(shown), 30)); // once it is painted
};

/** Nothing depends on this: if it fails, the next move says why. */
async function catchUp(shown, prepare = true) {
  if (view !== shown || !shown.refresh) return;
  const now = await shown.refresh().catch(() => null);
  if (!now || view !== shown) return;
  if (JSON.stringify(now) !== JSON.stringify(progress)) {
    progress = now;
    frame();
  }
  if (prepare) await shown.prepare().catch(() => {});
}

addEventListener("keydown", (event) => {
  if ($("dialog")) return;
  const name = command(event);
  const action = view.keys[name] ?? KEYS[name];
  const ours = !(event.ctrlKey || event.metaKey || /^F\d/.test(event.key));
  if ((app.busy && ours) || (event.repeat && name === "Enter")) event.preventDefault();
  else if (action) {
    if (action(event) !== LEFT_TO_BROWSER) event.preventDefault();
  } else if (/^[\d.,]$/.test(name) && !event.target.matches("input")) view.focus?.();
});
addEventListener("drafts", frame);
addEventListener("popstate", () => act(() => go(inAddress(), "replaceState")));
addEventListener("pagehide", () => ask("leave", { seat: app.seat }).catch(() => {}));

setInterval(() => catchUp(view, false), REFRESH);

act(async () => {
  const start = await ask("start");
  const { homework, hidden } = start;
  progress = start.progress;
  app.hidden = JSON.parse(sessionStorage.hidden ?? hidden);
  document.title = `Marking ${homework}`;
  $("#homework").textContent = homework;
  await go(inAddress(), "replaceState").catch(() => go({ view: "class" }, "replaceState"));
});
