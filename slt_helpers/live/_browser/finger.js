// A finger that lands on a slider may only mean to scroll the page, but a browser moves the slider
// to it at once. So the move is held back until the finger goes sideways, or is lifted.

const SIDEWAYS = 6; // pixels

// Call this before any other listener is added to the slider.
export function letFingersScroll(slider) {
  let touch = null; // while it is not known to be meant for the slider

  const holdBack = (event) => {
    if (!touch) return;
    event.stopImmediatePropagation();
    if (event.type === "input") touch.wanted = slider.value;
    slider.value = touch.value;
  };
  const letThrough = (...types) => {
    const { wanted, value } = touch;
    touch = null;
    if (wanted === undefined || wanted === value) return;
    slider.value = wanted;
    for (const type of types) slider.dispatchEvent(new Event(type, { bubbles: true }));
  };

  slider.addEventListener("input", holdBack);
  slider.addEventListener("change", holdBack);
  slider.addEventListener("pointerdown", ({ pointerType, clientX, clientY }) => {
    touch = pointerType === "touch" ? { x: clientX, y: clientY, value: slider.value } : null;
  });
  slider.addEventListener("pointermove", ({ clientX, clientY }) => {
    if (!touch) return;
    const across = Math.abs(clientX - touch.x);
    if (across > SIDEWAYS && across > 2 * Math.abs(clientY - touch.y)) letThrough("input");
  });
  // When the page begins to scroll, the browser cancels the pointer, and no "pointerup" comes.
  slider.addEventListener("pointerup", () => touch && letThrough("input", "change"));
  for (const sign of ["touchend", "touchcancel"]) {
    slider.addEventListener(sign, () => {
      const ended = touch;
      setTimeout(() => touch === ended && (touch = null)); // after the browser's own "change"
    });
  }
}
