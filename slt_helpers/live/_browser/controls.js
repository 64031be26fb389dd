// A slider or a menu. It deals in positions: _scales.py knows the values.

import { make } from "./dom.js";
import { letFingersScroll } from "./finger.js";

export class Control {
  constructor(about, hand) {
    this.about = about;
    const { name, label, menu } = about;
    this.input = menu
      ? make("select", {}, ...about.texts.map((text, i) => make("option", { value: i }, text)))
      : make("input", { type: "range", min: 0, autocomplete: "off" });
    this.input.setAttribute("aria-label", label);
    this.input.disabled = about.disabled;
    this.element = make("div", { class: "live-control" }, make("span", {}, label), this.input);
    this.element.dataset.name = name;
    // A long name, such as a learner's setting has, must leave room for the track.
    if (label.length > 14) this.element.style.minWidth = `min(100%, ${label.length + 20}ch)`;
    if (about.hidden) this.element.style.display = "none";
    if (!menu) this.element.append((this.readout = this.makeReadout(hand)));

    if (!menu) letFingersScroll(this.input);
    const moved = () => hand.move({ [name]: +this.input.value });
    this.input.addEventListener(about.continuous ? "input" : "change", moved);
    for (const sign of ["pointerenter", "focusin"]) {
      this.element.addEventListener(sign, () => hand.aim?.(name));
    }
  }

  makeReadout(hand) {
    const { name, label, disabled } = this.about;
    if (!hand.type) return make("output", { class: "live-readout", "aria-hidden": true });
    const readout = make("input", { class: "live-readout", "aria-label": `Value of ${label}` });
    readout.disabled = disabled;
    readout.addEventListener("focus", () => readout.select());
    readout.addEventListener("change", () => hand.type(name, readout.value));
    readout.addEventListener("input", () => (this.typing = true));
    for (const end of ["change", "blur"]) readout.addEventListener(end, () => (this.typing = false));
    return readout;
  }

  textAt(position) {
    const { texts, low, step, high, decimals } = this.about;
    if (texts) return texts[Math.round(position)];
    const digits = { minimumFractionDigits: decimals, maximumFractionDigits: decimals };
    this.format ??= new Intl.NumberFormat("en", { ...digits, signDisplay: "negative" });
    return this.format.format(Math.min(low + step * position, high)).replace("-", "−");
  }

  show(position, text = this.textAt(position), top = this.top) {
    const { input, readout } = this;
    if (readout && top !== this.top) input.max = top;
    this.top = top;
    if (input.value !== `${Math.round(position)}`) input.value = Math.round(position);
    if (!readout) return;
    input.setAttribute("aria-valuetext", text);
    if (!this.typing && readout.value !== text) readout.value = text;
  }
}
