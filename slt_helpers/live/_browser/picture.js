// The picture: one canvas or, where its labels would be too small, one for each panel.

import { make } from "./dom.js";
import { around, common, FONT, forTheDark, grown, isEmpty, Layer, NOWHERE } from "./marks.js";

const SMALLEST = 11.05 / ((12 * 800) / 72); // pixels to a unit, when 12 points are 11 pixels
const MARGIN = 24; // units around a panel

const withCopies = (layers) => layers.flatMap((layer) => [layer, ...layer.copies]);

// A canvas that shows the part `box` of the figure: one panel, or all of them.
class Sheet {
  constructor(box, panel) {
    Object.assign(this, { box, panel, painted: null });
    this.canvas = make("canvas");
    this.context = this.canvas.getContext("2d", { alpha: false });
    this.element = make("div", { class: "live-sheet" }, this.canvas);
  }

  // `width` is in the page's pixels.
  resize(width, density) {
    const [left, top, right, bottom] = this.box;
    this.canvas.width = Math.max(1, Math.round(width * density));
    this.scale = this.canvas.width / (right - left);
    this.canvas.height = Math.round((bottom - top) * this.scale);
    this.element.style.width = `${this.canvas.width / density}px`;
    this.element.style.height = `${this.canvas.height / density}px`;
    this.painted = null;
  }

  // Only the part in which layers have come or gone is painted again.
  paint(all, dark) {
    const mine = ({ panel }) => panel === null || panel === this.panel;
    const layers = this.panel === null ? all : withCopies(all).filter(mine);
    const before = this.painted;
    const { context, scale, box } = this;
    const kept = (some, others) => some.filter((layer) => others.includes(layer));
    const [now, then] = [kept(layers, before ?? []), kept(before ?? [], layers)];
    let dirty = box;
    if (before && now.length === then.length && now.every((layer, i) => layer === then[i])) {
      const changed = [...layers, ...before].filter((layer) => !now.includes(layer));
      dirty = changed.reduce((sum, layer) => around(sum, layer.box), NOWHERE);
    }
    this.painted = layers;
    if (isEmpty(dirty)) return;
    dirty = grown(common(dirty, box), 3 / scale);
    const [x, y, u, v] = dirty.map((side, i) => Math.round((side - box[i % 2]) * scale));
    context.save();
    context.beginPath();
    context.rect(x, y, u - x, v - y);
    context.clip();
    context.fillStyle = `#${dark ? forTheDark("ffffffff") : "fff"}`;
    context.fill();
    context.setTransform(scale, 0, 0, scale, -box[0] * scale, -box[1] * scale);
    for (const layer of layers) {
      if (!isEmpty(common(grown(layer.box, 3 / scale), dirty))) layer.paint(context, dark);
    }
    context.restore();
  }
}

export class Picture {
  static ready = () => document.fonts.load(`12px "${FONT}"`);

  // `onLayout` is called whenever `sheets` have been replaced.
  constructor({ size, alt }, onLayout) {
    Object.assign(this, { whole: [0, 0, ...size], onLayout, layers: [], sheets: [], panels: [] });
    this.compiled = new Map();
    this.heightToFit = () => Infinity; // Stacked panels shrink towards it, while they stay legible.
    this.element = make("div", { class: "live-picture", role: "group", "aria-label": alt });
    this.sizes = new ResizeObserver(() => this.layOut());
    this.sizes.observe(this.element);
    // Every host notes its theme in an attribute of one of these, or follows the system's.
    this.themes = new MutationObserver(() => this.layOut());
    for (const top of [document.documentElement, document.body]) {
      this.themes.observe(top, { attributes: true });
    }
    this.system = matchMedia("(prefers-color-scheme: dark)");
    this.system.onchange = () => this.layOut();
  }

  close() {
    this.sizes.disconnect();
    this.themes.disconnect();
    this.system.onchange = null;
  }

  // `textOf` gives the JSON of the layer with a name.
  show(names, textOf) {
    const [before, compiled] = [this.compiled, new Map()];
    for (const name of names) compiled.set(name, before.get(name) ?? new Layer(textOf(name)));
    this.compiled = compiled;
    const layers = names.map((name) => compiled.get(name));
    const paint = () => {
      if (compiled !== this.compiled) return;
      this.layers = layers;
      if (this.panelsGrow() && this.stacked) this.arranged = null;
      if (!this.arranged) return this.layOut();
      for (const sheet of this.sheets) sheet.paint(layers, this.dark);
    };
    const loading = layers.map((layer) => layer.loading).filter(Boolean);
    if (loading.length) Promise.all(loading).then(paint);
    else paint();
  }

  // A panel's box holds all that it has ever shown, so that it seldom changes.
  panelsGrow() {
    let grew = false;
    for (const { panel, box } of withCopies(this.layers)) {
      const seen = common(box, this.whole);
      if (panel === null || isEmpty(seen)) continue;
      const before = this.panels[panel] ?? NOWHERE;
      this.panels[panel] = around(before, seen);
      grew ||= this.panels[panel].some((side, i) => side !== before[i]);
    }
    return grew;
  }

  layOut() {
    const [room, density] = [this.element.clientWidth, devicePixelRatio];
    if (!room || !this.layers.length) return;
    const [red, green, blue] = getComputedStyle(this.element).color.match(/[\d.]+/g);
    this.dark = +red + +green + +blue > 384;
    const arranged = String([room, density, this.dark]);
    if (arranged === this.arranged) return;
    this.arranged = arranged;
    const wasStacked = this.stacked;
    this.stacked = room < Math.floor(SMALLEST * this.whole[2]) && this.panels.length > 0;
    const boxes = this.stacked
      ? this.panels.flatMap((box, i) => [[common(grown(box, MARGIN), this.whole), i]])
      : [[this.whole, null]];
    const anew = this.stacked !== wasStacked || boxes.length !== this.sheets.length;
    if (anew) this.sheets = boxes.map(([box, panel]) => new Sheet(box, panel));
    const height = boxes.reduce((sum, [box]) => sum + box[3] - box[1], 0);
    const largest = Math.min(1 / 8, this.heightToFit() / height);
    for (const [i, sheet] of this.sheets.entries()) {
      sheet.box = boxes[i][0];
      const units = sheet.box[2] - sheet.box[0];
      // A panel that is still too wide keeps its labels legible, and scrolls sideways.
      const scale = Math.max(Math.min(room / units, largest), SMALLEST);
      sheet.resize(this.stacked ? scale * units : room, density);
      sheet.paint(this.layers, this.dark);
    }
    const rows = () => this.sheets.map((s) => make("div", { class: "live-row" }, s.element));
    if (anew) this.element.replaceChildren(...rows());
    this.onLayout();
  }

  sheetOf(panel) {
    return this.sheets.find((sheet) => sheet.panel === null || sheet.panel === panel);
  }

  // The whole figure in its own colours and at 200 pixels an inch, as a canvas.
  copy() {
    const sheet = new Sheet(this.whole, null);
    sheet.resize(this.whole[2] / 4, 1);
    sheet.paint(this.layers, false);
    return sheet.canvas;
  }
}
