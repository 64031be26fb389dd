// The comments already given on a question. Typing narrows them, and the arrows try each in turn.
import { fill, h, kbd } from "./dom.js";

export class Comments {
  list = h("ol.comments", { tabIndex: -1 });
  element = h("div.reuse", h("div.quiet", "Reuse a comment", kbd("↓"), kbd("↑")), this.list);
  chosen = -1;

  constructor(editor, comments) {
    Object.assign(this, { editor, comments });
    for (const field of [editor.points, editor.comment]) {
      field.addEventListener("input", () => this.narrow());
    }
    this.narrow();
  }

  /** The list holds still while the marker is choosing from it. */
  update(comments) {
    if (JSON.stringify(comments) === JSON.stringify(this.comments)) return;
    this.comments = comments;
    if (this.chosen < 0) this.narrow();
  }

  narrow() {
    this.element.hidden = !this.comments.length;
    this.own = this.editor.typed;
    const typed = this.editor.differs("comment") ? this.own.comment : "";
    const words = typed.toLowerCase().split(/\s+/);
    const fits = ({ text }) => words.every((word) => text.toLowerCase().includes(word));
    this.offered = this.comments.filter(fits);
    this.chosen = -1;
    const row = ({ text, points, count }, i) => {
      const onmousedown = (event) => {
        event.preventDefault();
        this.take(i);
      };
      const parts = [h("b", points ?? "–"), h("span", text), h("span.quiet", `×${count}`)];
      return h("li", { onmousedown, title: text }, parts);
    };
    fill(this.list, this.offered.map(row));
  }

  /** A mark that the marker typed stays. Otherwise the comment brings its usual one. */
  take(i) {
    this.chosen = Math.max(-1, Math.min(i, this.offered.length - 1));
    const { own, editor } = this;
    const comment = this.offered[this.chosen];
    const typed = own.points && own.points !== `${editor.entry.points}`;
    const points = typed ? own.points : (comment?.points ?? own.points);
    editor.write({ ...editor.typed, points, comment: comment?.text ?? own.comment });
    if (document.activeElement === editor.points) editor.points.select();
    [...this.list.children].forEach((row, k) => {
      row.classList.toggle("chosen", k === this.chosen);
    });
    this.list.children[this.chosen]?.scrollIntoView({ block: "nearest" });
  }

  step(by) {
    this.take(this.chosen + by);
  }
}
