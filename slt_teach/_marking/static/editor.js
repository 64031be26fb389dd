// The three fields of one mark, and saving them.
import { app, ask, go, tell } from "./app.js";
import { choose } from "./dialog.js";
import { h } from "./dom.js";
import * as drafts from "./drafts.js";

const FIELDS = ["points", "comment", "reason"];
const asTyped = (mark) => Object.fromEntries(FIELDS.map((name) => [name, `${mark[name] ?? ""}`]));

export class Editor {
  constructor(entry, label) {
    const draft = drafts.get(entry);
    Object.assign(this, { entry, label, seen: (draft ?? entry).seen });
    const named = (name, what) => ({ name, ariaLabel: `${entry.title}: ${what}` });
    const numeric = { inputMode: "decimal", autocomplete: "off" };
    this.points = h("input.points", { ...named("points", "points"), ...numeric });
    this.home = this.points; // where letters are commands
    this.comment = h("textarea", { ...named("comment", "comment for the student"), rows: 1 });
    this.reason = h("textarea.private", { ...named("reason", "reason, for markers"), rows: 1 });
    for (const name of FIELDS) this[name].addEventListener("input", () => this.keep());
    this.write(draft ?? entry);
  }

  get typed() {
    return Object.fromEntries(FIELDS.map((name) => [name, this[name].value]));
  }

  get changed() {
    return FIELDS.some((name) => this.differs(name));
  }

  differs(name) {
    return this[name].value !== asTyped(this.entry)[name].replace(/\r\n?/g, "\n");
  }

  write(mark) {
    for (const [name, value] of Object.entries(asTyped(mark))) this[name].value = value;
    this.keep();
  }

  /** A draft remembers which mark it set out to replace. */
  keep() {
    const { student, item } = this.entry;
    if (!this.changed) this.seen = this.entry.seen;
    for (const name of FIELDS) this[name].classList.toggle("unsaved", this.differs(name));
    const draft = { student, item, seen: this.seen, ...this.typed };
    if (this.changed || drafts.get(draft)) drafts.set(draft, this.changed && draft);
  }

  focus() {
    const field = this.points.isConnected ? this.points : this.comment;
    field.focus();
    if (field === this.points) field.select();
  }

  /** Out of any text, so that a key meant as a command is not added to a comment. */
  rest() {
    if (this.home === this.points) this.focus();
    else this.home.focus();
  }

  /** Escape leaves a text for the points, and there drops what was typed. */
  escape({ target }) {
    if (target === this.home) this.write(this.entry);
    this.rest();
  }

  /** Resolves with whether the mark is settled, so that the marker may move on. */
  async save() {
    if (!this.changed && !this.entry.unconfirmed) return true;
    const { student, item, title } = this.entry;
    let reply;
    try {
      reply = await ask("save", { student, item, seen: this.seen, ...this.typed });
    } catch (error) {
      if (/needs a reason/.test(error.message)) this.reason.focus();
      tell("");
      throw new Error(`Not saved: ${error.message.replace(/\w$/, "$&.")} What you typed is kept.`);
    }
    if (!reply.saved) return this.settle(reply.entry);
    this.adopt(reply.entry);
    const { points } = reply.entry;
    tell(`Saved ${title} for ${this.label}${points === null ? "" : `: ${points}`}`);
    return true;
  }

  adopt(entry) {
    this.entry = entry;
    this.write(entry);
  }

  async settle(theirs) {
    const { digest, worth, version } = this.seen;
    if (theirs.seen.digest !== digest || theirs.seen.worth !== worth) {
      const seen = { ...theirs.seen, version }; // another's mark is still to be asked about
      drafts.set(theirs, { student: theirs.student, item: theirs.item, seen, ...this.typed });
      await go(app.place, "replaceState");
      const what = theirs.seen.digest === digest ? "its points have" : "the work has";
      throw new Error(`Not saved: ${what} changed meanwhile. Look again, then press Enter.`);
    }
    const row = (name, title) =>
      h("tr", h("th", title), h("td", asTyped(theirs)[name]), h("td", this.typed[name]));
    const both = h(
      "table.both",
      h("tr", h("th"), h("th", "Theirs, now stored"), h("th", "Yours")),
      [row("points", "Points"), row("comment", "Comment"), row("reason", "Reason")],
    );
    const title = `Somebody else has marked ${theirs.title} for ${this.label}`;
    const choice = await choose(title, both, { t: "Keep theirs", m: "Use mine" });
    if (choice === "m") {
      Object.assign(this, { entry: theirs, seen: theirs.seen });
      return this.save();
    }
    if (choice === "t") this.adopt(theirs);
    tell(choice ? `Kept the other mark for ${this.label}` : "Not saved");
    return choice === "t";
  }
}
