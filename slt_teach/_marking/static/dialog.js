import { button, h } from "./dom.js";

/**
 * Ask, and resolve with the chosen key, or with "" after Escape. `choices` maps keys to labels.
 * No button has the focus, so an Enter meant for the next answer chooses nothing by accident.
 */
export function choose(title, body, choices = {}) {
  const entries = Object.entries(choices);
  const dialog = h("dialog", { tabIndex: -1 }, h("h2", title), body);
  const buttons = entries.map(([key, label]) => button(label, key, () => dialog.close(key)));
  const leave = button(entries.length ? "Cancel" : "Close", "Esc", () => dialog.close());
  dialog.append(h("div.choices", buttons, leave));
  dialog.onkeydown = (event) => {
    const plain = !(event.ctrlKey || event.metaKey || event.altKey || event.repeat);
    if (plain && event.key in choices && !event.target.matches("button")) {
      event.preventDefault();
      dialog.close(event.key);
    }
  };
  document.body.append(dialog);
  dialog.showModal();
  (dialog.querySelector("input") ?? dialog).focus();
  return new Promise((resolve) => {
    dialog.onclose = () => {
      dialog.remove();
      resolve(dialog.returnValue);
    };
  });
}
