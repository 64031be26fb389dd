// Gives a slide's live figures the height that its code, text and controls leave free.
// jupyterlab_overrides.json uses the variables that are set here.

const NARROWEST = 0.5; // of the screen. Under long code, a figure stays legible and the slide scrolls.

function fit() {
  if (document.body.dataset.jpDeckMode !== "presenting") return;
  const deck = document.querySelector(".jp-Deck");
  deck?.style.setProperty("--slide-zoom", Math.min(innerWidth / 1280, innerHeight / 720));
  const cells = [...document.querySelectorAll(".jp-Deck .jp-deck-mod-onscreen")];
  const pictures = cells
    .flatMap((cell) => [...cell.querySelectorAll(".live-view")])
    .map((view) => view.liveView.picture)
    .filter(({ element }) => element.offsetHeight);
  if (!pictures.length) return;

  const rows = new Map(); // pictures that are side by side take their height only once
  for (const { element } of pictures) {
    const { top, height } = element.getBoundingClientRect();
    rows.set(top, Math.max(height, rows.get(top) ?? 0));
  }
  const boxes = cells.map((cell) => cell.getBoundingClientRect()).filter((box) => box.height);
  const spare = innerHeight - 32 - (boxes.at(-1).bottom - boxes[0].top);
  const height = [...rows.values()].reduce((sum, row) => sum + row, spare) / rows.size;
  for (const { element, whole } of pictures) {
    const width = Math.floor(Math.max((height * whole[2]) / whole[3], NARROWEST * innerWidth));
    const before = Number.parseFloat(element.style.getPropertyValue("--slide-width"));
    // Rounding alone must not send it to and fro.
    if (!(Math.abs(width - before) < 4)) element.style.setProperty("--slide-width", `${width}px`);
  }
}

export function activate(app) {
  const soon = () => requestAnimationFrame(fit);
  window.addEventListener("resize", soon);
  app.docRegistry.addWidgetExtension("Notebook", {
    createNew({ content: notebook, disposed }) {
      const sizes = new ResizeObserver(soon);
      notebook.activeCellChanged.connect(() => {
        sizes.disconnect();
        for (const cell of notebook.widgets) sizes.observe(cell.node);
      });
      disposed.connect(() => sizes.disconnect());
    },
  });
}
