// A live figure with no kernel. It opens on one frame, and loads the others when a hand comes near.

import { make } from "../../../slt_helpers/live/_browser/dom.js";
import { Picture } from "../../../slt_helpers/live/_browser/picture.js";
import { View } from "../../../slt_helpers/live/_browser/view.js";
import { nearestFrame } from "./nearest.js";
import { unpack } from "./packed.js";

export class SiteFigure {
  static async open(root) {
    const loading = unpack(`${root.dataset.frames}.js`).then((file) => file.json());
    try {
      const [opening] = await Promise.all([loading, Picture.ready()]);
      return new SiteFigure(root, opening);
    } catch (error) {
      root.insertAdjacentHTML("afterbegin", root.querySelector("noscript").textContent);
      throw error;
    }
  }

  constructor(root, { about, handles, frames, layers }) {
    Object.assign(this, { root, about, layers, opening: frames[0] });
    this.view = new View(about, this);
    this.note = make("p", { class: "site-note", role: "status" });
    this.view.picture.element.before(this.note);
    const wide = make("p", { class: "site-wide" }, "The picture goes on: scroll it sideways ⟷");
    this.view.picture.element.after(wide);
    root.prepend(this.view.element);
    this.show(this.opening);
    this.view.showHandles(handles);
    for (const sign of ["pointerdown", "focusin"]) root.addEventListener(sign, () => this.aim());
    new ResizeObserver(() => {
      const rows = [...root.querySelectorAll(".live-row")];
      wide.hidden = rows.every((row) => row.scrollWidth <= row.clientWidth + 2);
    }).observe(this.view.picture.element);
  }

  // What the hand does.

  aim() {
    this.loading ??= this.load();
  }

  move(moves) {
    if (this.frames) return this.go(moves);
    this.early = { ...this.early, ...moves };
    this.view.showControls({ setting: moves });
    this.view.showWaiting(true);
    this.aim();
  }

  reset() {
    this.early = null;
    this.show(this.opening);
    this.say("", []);
  }

  async load() {
    try {
      const file = await unpack(`${this.root.dataset.frames}-held.js`);
      Object.assign(this, await file.json()); // the opening layers keep their numbers
      this.root.dataset.held = "";
      if (this.early) this.go(this.early);
    } catch {
      this.loading = null;
      this.reset();
      this.say("This figure's other settings could not be loaded. Move it to try again.", []);
    }
  }

  go(moves) {
    const { controls } = this.about;
    const wanted = { ...this.view.frame.setting, ...moves };
    const frame = nearestFrame(this.frames, controls, wanted, moves);
    this.show(frame);
    const jumped = controls.filter(({ name }) => frame.setting[name] !== wanted[name]);
    const jumps = jumped.map(({ name, label }) => `${label} went to ${frame.texts[name]}`);
    // A note outlasts the drag that caused it, or it would be gone before it was read.
    const hand = String(Object.keys(moves));
    if (jumps.length) this.say(`${jumps.join(", ")}: the nearest setting on this page.`, jumped);
    else if (hand !== this.lastMoved || this.jumped?.some(({ name }) => name in moves)) {
      this.say("", []);
    }
    this.lastMoved = hand;
  }

  show(frame) {
    this.view.showPicture(frame, (number) => this.layers[number]);
    this.view.showControls(frame);
    this.view.showWaiting(false);
  }

  say(text, jumped) {
    this.jumped = jumped;
    if (text !== this.note.textContent) this.note.textContent = text;
    for (const { about, element } of this.view.controls.values()) {
      element.classList.toggle("site-jumped", jumped.includes(about));
    }
  }

  // Paper gets the whole picture as it now is, in its own colours.
  prepareToPrint() {
    const still = this.view.picture.copy();
    still.className = "site-still";
    this.root.querySelector(".site-still")?.remove();
    this.view.picture.element.after(still);
  }
}
