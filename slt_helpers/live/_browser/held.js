// The frames that the browser holds, with their layers. When they grow too large, the oldest go.

const MOST = 8e6; // characters

export const keyOf = (setting) => String(Object.values(setting));

export class Held {
  constructor() {
    this.clear();
  }

  clear() {
    Object.assign(this, { frames: new Map(), layers: new Map(), size: 0 });
  }

  // The frame is null for a setting that could not be drawn, so that it is not asked for again.
  add(setting, frame, layers) {
    this.frames.delete(keyOf(setting));
    this.frames.set(keyOf(setting), frame);
    this.size += 1000;
    for (const name of frame?.layers ?? []) {
      if (this.layers.has(name) || !(name in layers)) continue;
      this.layers.set(name, layers[name]);
      this.size += layers[name].length;
    }
    if (this.size > MOST) this.dropOldest();
  }

  get(setting) {
    return this.frames.get(keyOf(setting));
  }

  dropOldest() {
    const [frames, layers] = [[...this.frames], Object.fromEntries(this.layers)];
    this.clear();
    for (const [key, frame] of frames.slice(Math.ceil(frames.length / 2))) {
      this.add([key], frame, layers);
    }
  }
}
