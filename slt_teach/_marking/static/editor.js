// The three fields of one mark, and saving them.
import { app, ask, go, tell } from "./app.js";
import { choose, showUnusedKeys } from "./dialog.js";
import { h } from "./dom.js";
import * as drafts from "./drafts.js";
import { insertText, wasTypedAhead } from "./typeahead.js";

const FIELDS = ["points", "comment", "reason"];
const ABOUT_WORK = ["digest", "late"]; // the parts of an entry's `seen` that describe the work
// "-1", "4/6" and "10%" stay whole in the points, where they are refused. Otherwise a part of
// them would be saved as the points, and the rest as a comment.
const LIKE_POINTS = /^[\d.,+\-/%\s]+$/;

/** Return the fields of a mark as the text that they show. */
function asTyped(mark) {
  const text = (name) => `${mark[name] ?? ""}`.replace(/\r\n?/g, "\n");
  return Object.fromEntries(FIELDS.map((name) => [name, text(name)]));
}

export class Editor {
  onchange = null; // a function to call whenever a field changes
  arePointsEnded = false; // whether a space has followed the typed points

  /** `entry` is the mark as the server describes it, and `label` names the student. */
  constructor(entry, label) {
    const draft = drafts.get(entry);
    this.entry = entry;
    this.label = label;
    this.seen = (draft ?? entry).seen; // which mark and which work the typing is about

    const named = (name, what) => ({ name, ariaLabel: `${entry.title}: ${what}` });
    const numeric = { inputMode: "decimal", autocomplete: "off" };
    this.points = h("input.points", { ...named("points", "points"), ...numeric });
    this.comment = h("textarea", { ...named("comment", "comment for the student"), rows: 1 });
    this.reason = h("textarea.private", { ...named("reason", "reason, for markers"), rows: 1 });
    this.home = this.points; // where Escape leads, and where commands can be given

    for (const name of FIELDS) {
      this[name].addEventListener("input", () => this.keepDraft());
    }
    this.points.addEventListener("keydown", ({ key }) => {
      const { value, selectionStart } = this.points;
      if (key === " " && value && selectionStart === value.length) this.arePointsEnded = true;
    });
    for (const type of ["input", "focus", "click"]) {
      this.points.addEventListener(type, () => {
        this.arePointsEnded = false;
      });
    }
    // Text can also come with no key press, as when it is pasted.
    this.points.addEventListener("beforeinput", (event) => {
      if (!event.cancelable || !event.data || LIKE_POINTS.test(event.data)) return;
      event.preventDefault();
      this.takeText(event.data);
      insertText(event.data);
    });
    this.write(draft ?? entry);
  }

  get typed() {
    return Object.fromEntries(FIELDS.map((name) => [name, this[name].value]));
  }

  get changed() {
    return FIELDS.some((name) => this.differs(name));
  }

  /** Whether Enter would give points that the page filled in, and that are not yet final. */
  get isProposed() {
    return this.entry.unconfirmed || this.entry.in_doubt;
  }

  /** Whether the comment was written about earlier work, and has not been edited since. */
  get hasOldComment() {
    return this.entry.old_comment && !this.differs("comment");
  }

  differs(name) {
    return this[name].value !== asTyped(this.entry)[name];
  }

  write(mark) {
    for (const [name, value] of Object.entries(asTyped(mark))) {
      this[name].value = value;
    }
    this.keepDraft();
  }

  keepDraft() {
    const { student, item, title } = this.entry;
    if (!this.changed) this.seen = this.entry.seen;
    for (const name of FIELDS) {
      this[name].classList.toggle("unsaved", this.differs(name));
    }
    this.comment.classList.toggle("old", this.hasOldComment);
    const draft = { student, item, title, label: this.label, seen: this.seen, ...this.typed };
    if (this.changed) drafts.set(draft, draft);
    else if (drafts.get(draft)) drafts.set(draft, null);
    this.onchange?.();
  }

  /** Go to the first field. The overall comment has no points. */
  focus() {
    if (this.points.isConnected) this.focusHome();
    else this.comment.focus();
  }

  focusHome() {
    this.arePointsEnded = false;
    this.home.focus();
    if (this.home === this.points) this.points.select();
  }

  /** Move the focus to the field that this text belongs in: the points, or else the comment. */
  takeText(text) {
    // "0 2nd step" is no points and a comment, and "4 - nearly" is 4 points and a comment.
    const startsComment = this.arePointsEnded && /^[\d+-]/.test(text);
    if (this.points.isConnected && LIKE_POINTS.test(text) && !startsComment) {
      if (document.activeElement !== this.points) this.focusHome();
      return;
    }
    const { comment } = this;
    comment.focus();
    comment.setSelectionRange(comment.value.length, comment.value.length);
    const endsInWord = /\S$/.test(comment.value);
    if (endsInWord && /^[\p{L}\p{N}]/u.test(text)) insertText(" ");
    tell("Text goes to the comment. For a command, press ; first.");
  }

  /** Put the stored mark back in the fields. Doing it again brings back what was typed. */
  discard() {
    if (this.changed) {
      this.discarded = this.typed;
      this.write(this.entry);
      tell("Discarded. Press ;x again to get it back.");
    } else if (this.discarded) {
      this.write(this.discarded);
      tell("");
    }
    this.focusHome();
  }

  /** An Enter that came before the answer did must not confirm what nobody has looked at. */
  refuseUnseen(event) {
    const wouldConfirm = (this.isProposed || this.hasOldComment) && !this.changed;
    if (wouldConfirm && wasTypedAhead(event)) {
      throw new Error("Not confirmed: Enter came before this was shown. Look, then press Enter.");
    }
  }

  /** Resolve with whether the mark is settled, so that the marker may move on. */
  async save() {
    // Even a mark that looks unchanged is sent, since the stored one may have changed meanwhile.
    const isEmpty = FIELDS.every((name) => !this[name].value);
    if (isEmpty && !this.changed) return true;
    if (!(await this.reviewOldComment())) return false;

    const { student, item, title } = this.entry;
    let reply;
    try {
      reply = await ask("save", { student, item, seen: this.seen, ...this.typed });
    } catch (error) {
      if (/needs a reason/.test(error.message)) this.reason.focus();
      tell("");
      const why = error.message.replace(/\w$/, "$&.");
      throw new Error(`Not saved: ${why} What you typed is kept.`);
    }
    if (!reply.saved) return this.resolveConflict(reply.entry);
    this.adopt(reply.entry);
    const points = reply.entry.points === null ? "" : `: ${reply.entry.points}`;
    tell(`Saved ${title} for ${this.label}${points}`);
    return true;
  }

  /** If the points change, ask whether the comment on the earlier work still applies. */
  async reviewOldComment() {
    if (!this.hasOldComment || !this.differs("points")) return true;
    await showUnusedKeys();
    const title = "This comment was about the earlier work. Does it still apply?";
    const quoted = h("p.notice.said", this.comment.value);
    const choice = await choose(title, quoted, { y: "Keep it", x: "Remove it" });
    if (choice === "x") this.write({ ...this.typed, comment: "" });
    if (!choice) {
      tell("Not saved");
      await showUnusedKeys();
    }
    return Boolean(choice);
  }

  adopt(entry) {
    this.entry = entry;
    this.write(entry);
  }

  /** The server has refused the mark. `theirs` is the mark as it is now stored. */
  async resolveConflict(theirs) {
    const isSameWork = ABOUT_WORK.every((name) => theirs.seen[name] === this.seen[name]);
    if (isSameWork && theirs.seen.worth === this.seen.worth) return this.chooseMark(theirs);

    // The old version is kept, so that the marker is still asked about another marker's mark.
    const seen = { ...theirs.seen, version: this.seen.version };
    if (this.changed) drafts.set(theirs, { ...drafts.get(theirs), seen });
    await go(app.place, "replaceState");
    const what = isSameWork ? "its points have" : "the work has";
    throw new Error(`Not saved: ${what} changed meanwhile. Look again, then press Enter.`);
  }

  /** Show both marks, and let the marker choose one. */
  async chooseMark(theirs) {
    await showUnusedKeys(); // They were meant for the next answer, and must not choose here.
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
      this.entry = theirs;
      this.seen = theirs.seen;
      return this.save();
    }
    if (choice === "t") {
      this.adopt(theirs);
      tell(`Kept the other mark for ${this.label}`);
      return true;
    }
    tell("Not saved");
    await showUnusedKeys();
    return false;
  }
}
