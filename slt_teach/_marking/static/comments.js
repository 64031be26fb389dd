// The comments already given on a question. Typing narrows them, and the arrows try each in turn.
import { fill, h, kbd } from "./dom.js";

const NONE = -1;

export class Comments {
  list = h("ol.comments", { tabIndex: -1 });
  element = h("div.reuse", h("div.quiet", "Reuse a comment", kbd("↓"), kbd("↑")), this.list);
  chosen = NONE;
  mayFillPoints = false; // whether the points were empty before a comment was chosen

  constructor(editor, comments) {
    this.editor = editor;
    this.comments = comments;
    editor.points.addEventListener("input", () => {
      this.mayFillPoints = !editor.points.value;
    });
    editor.comment.addEventListener("input", () => this.narrow());
    this.narrow();
  }

  get isChoosing() {
    return this.chosen !== NONE;
  }

  /** The list holds still while the marker is choosing from it. */
  update(comments) {
    if (JSON.stringify(comments) === JSON.stringify(this.comments)) return;
    this.comments = comments;
    if (!this.isChoosing) this.narrow();
  }

  /** Offer the comments that have every word that the marker has typed. */
  narrow() {
    const { editor } = this;
    this.ownComment = editor.comment.value;
    this.mayFillPoints = !editor.points.value;
    this.chosen = NONE;

    const typed = editor.differs("comment") ? this.ownComment : "";
    const words = typed.toLowerCase().split(/\s+/);
    const fits = ({ text }) => words.every((word) => text.toLowerCase().includes(word));
    this.offered = this.comments.filter(fits);
    this.element.hidden = this.comments.length === 0;
    fill(
      this.list,
      this.offered.map((comment, i) => this.drawRow(comment, i)),
    );
  }

  drawRow({ text, points, count }, i) {
    const onmousedown = (event) => {
      event.preventDefault();
      this.take(i);
    };
    const parts = [h("b", points ?? "–"), h("span", text), h("span.quiet", `×${count}`)];
    return h("li", { onmousedown, title: text }, parts);
  }

  /** Use this comment, or with NONE the marker's own. Its usual mark fills only empty points. */
  take(i) {
    const { editor } = this;
    this.chosen = Math.max(NONE, Math.min(i, this.offered.length - 1));
    const comment = this.offered[this.chosen];
    const mark = { ...editor.typed, comment: comment?.text ?? this.ownComment };
    if (this.mayFillPoints) mark.points = comment?.points;
    editor.write(mark);
    if (document.activeElement === editor.points) editor.points.select();

    for (const [k, row] of [...this.list.children].entries()) {
      row.classList.toggle("chosen", k === this.chosen);
    }
    this.list.children[this.chosen]?.scrollIntoView({ block: "nearest" });
  }

  step(by) {
    this.take(this.chosen + by);
  }
}
