// What is done to the whole class at once. Each says what it will do, and asks first.
import { act, app, ask, go, tell } from "./app.js";
import { choose, showUnusedKeys } from "./dialog.js";
import { counted, h } from "./dom.js";

const places = (entries) => entries.map(({ student, item }) => [student, item]);

export const zeroBlanks = () =>
  act(async () => {
    const { entries, doubtful } = await ask("blanks");
    const counts = new Map();
    for (const { title } of entries) counts.set(title, (counts.get(title) ?? 0) + 1);
    const spared = `${counted(doubtful, "other")} will be left to you: the student wrote something
      under no question, or their copy lacks the question, or it could not be read, or an earlier
      answer has a comment.`;
    const body = [
      h("p", [...counts].map(([title, count]) => `${count} in ${title}`).join(", ")),
      doubtful > 0 && h("p", spared),
    ];
    if (!entries.length) return choose("No answer is surely blank and unmarked", body);
    const title = `Give 0 to ${counted(entries.length, "blank answer")}?`;
    if (!(await choose(title, body, { y: "Give 0" }))) return;
    const done = await ask("blanks", { agreed: places(entries) });
    tell(`Gave 0 to ${counted(done.entries.length, "blank answer")}`);
    await go(app.place, "replaceState");
  });

// These outlast their dialog, so that closing it loses nothing that was typed.
const amount = h("input", { name: "amount" });
const comment = h("input", { name: "comment" });

export const penalizeLate = () =>
  act(async () => {
    const { entries } = await ask("late");
    if (!entries.length) return choose("No late student is without a penalty");
    const problem = h("p.notice", { hidden: true });
    const body = [
      h("label", `Points, such as 4, or a share of the ${entries[0].worth}, such as 10%`, amount),
      h("label", "Comment", h("span.quiet", " · the student sees this"), comment),
      problem,
    ];
    const title = `A penalty for ${counted(entries.length, "late student")} with none yet`;
    while (await choose(title, body, { Enter: "Give it" })) {
      try {
        const values = { agreed: places(entries), amount: amount.value, comment: comment.value };
        const done = await ask("late", values);
        tell(`Gave a penalty to ${counted(done.entries.length, "late student")}`);
        amount.value = "";
        comment.value = "";
        break;
      } catch (error) {
        Object.assign(problem, { hidden: false, textContent: `Not saved: ${error.message}` });
        await showUnusedKeys();
      }
    }
    await go(app.place, "replaceState");
  });

export const writeReports = () =>
  act(async () => {
    tell("Writing the reports…");
    const { written, lines } = await ask("reports").finally(() => tell(""));
    const title = written ? "The reports are written" : "The reports were not written";
    await choose(
      title,
      lines.map((line) => h("p.said", line)),
    );
  });
