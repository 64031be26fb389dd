// Points that can be dragged in the picture. Each is a button, laid over the canvas.

import { make } from "./dom.js";

const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

const within = (value, low, high) => Math.min(Math.max(value, low), high);
const nearest = (list, to) =>
  list.reduce((best, at, i) => (Math.abs(at - to) < Math.abs(list[best] - to) ? i : best), 0);
const between = (list, position) => {
  const i = Math.floor(position);
  return list[i] + (position - i) * ((list[i + 1] ?? list[i]) - list[i]);
};

// The box of some axes. `about` comes from Frames.handles, and places are in the figure's units.
class Field {
  constructor(about, hand) {
    Object.assign(this, { about, hand, buttons: [] });
    this.element = make("div", { class: "live-field" });
  }

  layOver(sheet) {
    const [left, top, right, bottom] = sheet.box;
    const [x, y, u, v] = this.about.box;
    const [across, down] = [(right - left) / 100, (bottom - top) / 100];
    const sides = [(y - top) / down, (right - u) / across, (bottom - v) / down, (x - left) / across];
    this.element.style.inset = sides.map((side) => `${side}%`).join(" ");
    if (this.element.parentNode !== sheet.element) sheet.element.append(this.element);
  }

  placeOf({ clientX, clientY }) {
    const seen = this.element.getBoundingClientRect();
    const [x, y, u, v] = this.about.box;
    return [
      x + ((clientX - seen.left) / seen.width) * (u - x),
      y + ((clientY - seen.top) / seen.height) * (v - y),
    ];
  }

  inside([x, y]) {
    const [left, top, right, bottom] = this.about.box;
    return [within(x, left, right), within(y, top, bottom)];
  }

  put(button, place, label) {
    const [left, top, right, bottom] = this.about.box;
    const [x, y] = this.inside(place);
    button.style.left = `${(100 * (x - left)) / (right - left)}%`;
    button.style.top = `${(100 * (y - top)) / (bottom - top)}%`;
    button.setAttribute("aria-label", label);
  }

  // A subclass has dragged(i, place), dropped(i, place), clicked(i) and pressed(i, event).
  addButton() {
    const button = make("button", { type: "button", class: "live-point" });
    button.addEventListener("pointerdown", (down) => down.button || this.grab(button, down));
    button.addEventListener("keydown", (event) => {
      const plain = !(event.ctrlKey || event.metaKey || event.altKey);
      if (plain && this.pressed(this.buttons.indexOf(button), event)) event.preventDefault();
    });
    this.buttons.push(button);
    this.element.append(button);
  }

  grab(touched, down) {
    // Buttons are larger than their points and may overlap, so the nearest is the one meant.
    const away = (button) => {
      const { x, y, width, height } = button.getBoundingClientRect();
      return Math.hypot(x + width / 2 - down.clientX, y + height / 2 - down.clientY);
    };
    const button = this.buttons.reduce((a, b) => (away(b) < away(a) ? b : a), touched);
    const [i, grip] = [this.buttons.indexOf(button), new AbortController()];
    let moved = false;
    const on = (type, act) => touched.addEventListener(type, act, { signal: grip.signal });
    touched.setPointerCapture(down.pointerId);
    down.preventDefault();
    button.focus({ preventScroll: true });
    on("pointermove", (now) => {
      moved ||= Math.hypot(now.clientX - down.clientX, now.clientY - down.clientY) > 4;
      if (moved) this.dragged(i, this.placeOf(now));
    });
    on("pointerup", (up) => (moved ? this.dropped(i, this.placeOf(up)) : this.clicked(i)));
    on("lostpointercapture", () => grip.abort());
  }

  dropped() {}

  clicked() {}
}

// One point whose coordinates are two sliders.
export class SliderPoint extends Field {
  hint = "Drag the ringed point, or give it the focus and use the arrow keys.";

  constructor(about, hand, controls) {
    super(about, hand);
    this.controls = controls;
    this.element.classList.add("live-single");
    this.addButton();
  }

  show(setting) {
    const { xs, ys, sliders } = this.about;
    this.at = sliders.map((name) => setting[name]);
    const pair = sliders.map((name) => this.controls.get(name));
    const texts = pair.map(({ about, readout }) => `${about.label} ${readout.value}`);
    this.put(this.buttons[0], [between(xs, this.at[0]), between(ys, this.at[1])], texts.join(", "));
  }

  moveTo(at) {
    if (at.every((position, i) => position === this.at[i])) return;
    this.hand.move(Object.fromEntries(this.about.sliders.map((name, i) => [name, at[i]])));
  }

  dragged(_, [x, y]) {
    this.moveTo([nearest(this.about.xs, x), nearest(this.about.ys, y)]);
  }

  pressed(_, { key }) {
    const step = (stops, i) => {
      const by = ARROWS[key][i] * Math.sign(stops.at(-1) - stops[0]);
      return within(Math.round(this.at[i]) + by, 0, stops.length - 1);
    };
    if (key in ARROWS) this.moveTo([this.about.xs, this.about.ys].map(step));
    return key in ARROWS;
  }
}

// A control made by live.points. An edit shows here at once, and the kernel draws what follows.
export class FreePoints extends Field {
  constructor(about, hand) {
    super(about, hand);
    this.kind = 0; // of the point last touched, which a new one takes
    this.current = 0; // the only point that Tab stops at
    const [labelled, varies] = [about.classes.length > 1, about.count[0] < about.count[1]];
    this.hint = [
      "Drag a point.",
      labelled ? "Click it to change its label." : "",
      varies ? "Click elsewhere to add one, and drag one outside to delete it." : "",
      `Keys: arrows move${labelled ? ", Space relabels" : ""}`,
    ]
      .filter(Boolean)
      .join(" ")
      .concat(varies ? ", A adds, Delete deletes" : "", ", N and P choose the point.");
    this.element.addEventListener("click", (event) => {
      if (event.target === this.element) this.add(this.placeOf(event));
    });
    this.element.addEventListener("focusin", ({ target }) => {
      this.current = this.buttons.indexOf(target);
      this.kind = this.about.points[this.current][2];
      this.show();
    });
  }

  show() {
    const { points, places, classes, label } = this.about;
    const focused = this.buttons.includes(document.activeElement);
    while (this.buttons.length < points.length) this.addButton();
    while (this.buttons.length > points.length) this.buttons.pop().remove();
    this.current = Math.min(this.current, points.length - 1);
    for (const [i, button] of this.buttons.entries()) {
      const kind = classes.length ? `, label ${classes[points[i][2]]}` : "";
      const name = `${label}: point ${i + 1} of ${points.length}, at ${places[i] ?? ""}${kind}`;
      this.put(button, points[i], name);
      button.tabIndex = i === this.current ? 0 : -1;
    }
    if (focused) this.buttons[this.current].focus({ preventScroll: true });
  }

  edit(at, change) {
    const { points, name } = this.about;
    if (change.delete) points.splice(at, 1);
    else points[at] = [...(change.place ?? points[at].slice(0, 2)), change.kind ?? points[at][2]];
    this.kind = change.kind ?? this.kind;
    this.show();
    this.hand.edit({ name, at, ...change });
  }

  add(place) {
    const at = this.about.points.length;
    if (at >= this.about.count[1]) return;
    this.edit(at, { place: this.inside(place), kind: this.kind });
    this.buttons[at].focus({ preventScroll: true });
  }

  remove(i) {
    if (this.about.points.length > this.about.count[0]) this.edit(i, { delete: true });
  }

  dragged(i, place) {
    this.edit(i, { place: this.inside(place) });
  }

  dropped(i, place) {
    const [x, y] = this.inside(place);
    if (Math.hypot(x - place[0], y - place[1]) > 120) this.remove(i);
  }

  clicked(i) {
    const { classes, points } = this.about;
    if (classes.length > 1) this.edit(i, { kind: (points[i][2] + 1) % classes.length });
  }

  pressed(i, { key, shiftKey }) {
    const { points, box } = this.about;
    const beside = ([right, down], parts) => [
      points[i][0] + (right * (box[2] - box[0])) / parts,
      points[i][1] + (down * (box[3] - box[1])) / parts,
    ];
    const choose = (by) => this.buttons.at((i + by) % points.length).focus();
    if (key in ARROWS) this.dragged(i, beside(ARROWS[key], shiftKey ? 10 : 100));
    else if (key === " ") this.clicked(i);
    else if (key === "Delete" || key === "Backspace") this.remove(i);
    else if (/^a$/i.test(key)) this.add(beside([1, -1], 20));
    else if (/^[np]$/i.test(key)) choose(/n/i.test(key) ? 1 : -1);
    else return false;
    return true;
  }
}
