// Saves each live figure as it was left. Only the JSON on its way to the server is changed, since
// a change to the output itself would rebuild the widget. _saving.py takes it from there.

const WIDGET = "application/vnd.jupyter.widget-view+json";

const copies = new WeakMap(); // an output's node -> its last picture, which autosave asks for again

// One picture of these views, each above the next, as live/_stored.py makes it.
function pictureOf(views) {
  const parts = views.map((view) => view.picture.copy());
  const whole = document.createElement("canvas");
  whole.width = Math.max(...parts.map((part) => part.width));
  whole.height = parts.reduce((sum, part) => sum + part.height, 0);
  const context = whole.getContext("2d");
  context.fillStyle = "white";
  context.fillRect(0, 0, whole.width, whole.height);
  for (const part of parts) {
    context.drawImage(part, 0, 0);
    context.translate(0, part.height);
  }
  const png = whole.toDataURL().split(",")[1];
  if (!png) throw new Error("the browser made no picture of a live figure");
  return { png, width: Math.round(whole.width / 2) };
}

// The output, with the picture that `node` now shows.
function asLeft(output, node) {
  if (!output.data?.[WIDGET] || !node) return output;
  const views = [...node.querySelectorAll(".live-view")].map((element) => element.liveView);
  if (!views.length || views.some((view) => !view.picture.layers.length)) return output;
  const data = { ...output.data, "text/plain": views.map((view) => view.frame.text).join("\n") };
  const layers = views.flatMap((view) => view.frame.layers).join(" ");
  if (layers === output.metadata.live_layers) return { ...output, data };
  if (copies.get(node)?.layers !== layers) copies.set(node, { layers, ...pictureOf(views) });
  const { png, width } = copies.get(node);
  const alt = views.map((view) => view.picture.element.getAttribute("aria-label")).join(" ");
  const metadata = { ...output.metadata, "image/png": { width, alt }, live_figure: true };
  return { ...output, data: { ...data, "image/png": png }, metadata };
}

export function activate(app) {
  const notebooks = new WeakMap(); // a document -> the windows that show it
  app.docRegistry.addWidgetExtension("Notebook", {
    createNew({ content, disposed }, { model }) {
      if (!notebooks.has(model)) {
        notebooks.set(model, new Set());
        const toJSON = model.toJSON.bind(model);
        model.toJSON = () => withPictures(toJSON(), ...notebooks.get(model));
      }
      notebooks.get(model).add(content);
      disposed.connect(() => notebooks.get(model).delete(content));
    },
  });
}

function withPictures(json, notebook) {
  for (const [i, cell] of json.cells.entries()) {
    try {
      const shown = notebook?.widgets[i].outputArea?.widgets;
      if (shown) cell.outputs = cell.outputs.map((output, j) => asLeft(output, shown[j]?.node));
    } catch (error) {
      console.warn("A live figure is saved with its opening picture.", error);
    }
  }
  return json;
}
