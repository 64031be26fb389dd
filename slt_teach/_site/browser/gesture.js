// Tells whether the reader is still moving a control of a figure, and when they have stopped.

const KEY_PAUSE = 1500; // milliseconds without a key, after which the reader has stopped

export class Gesture {
  constructor(root, onEnd) {
    Object.assign(this, { onEnd, isGoingOn: false });
    const first = { capture: true }; // A figure keeps its keys from the rest of the page.
    root.addEventListener("pointerdown", (event) => this.beginDrag(event), first);
    root.addEventListener("keydown", () => this.pressKey(), first);
    root.addEventListener("focusout", () => this.isByKeys && this.end());
    for (const sign of ["pointerup", "pointercancel"]) addEventListener(sign, () => this.end());
  }

  beginDrag({ target }) {
    this.end();
    this.isGoingOn = !target.closest("select"); // An open menu does not report the pointer's end.
  }

  pressKey() {
    Object.assign(this, { isGoingOn: true, isByKeys: true });
    clearTimeout(this.pause);
    this.pause = setTimeout(() => this.end(), KEY_PAUSE);
  }

  end() {
    Object.assign(this, { isGoingOn: false, isByKeys: false });
    clearTimeout(this.pause);
    this.onEnd();
  }
}
