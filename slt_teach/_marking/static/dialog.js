// Dialogs. Each is opened inside `act`, and takes the keys until it is closed.
import { button, h } from "./dom.js";
import * as drafts from "./drafts.js";
import { holdKeys, insertText, isCharacter, releaseKeys, takeHeldText } from "./typeahead.js";

const UNUSED = `It came when no field could take it, so nothing was done with it. Copy what you
  need. It is kept until you delete it, and ;u shows it again.`;

/**
 * Ask, and resolve with the chosen key, or with "" after Escape. `choices` maps keys to labels.
 * No button has the focus, so an Enter meant for the next answer chooses nothing by accident.
 */
export function choose(title, body, choices = {}) {
  const { promise, resolve } = Promise.withResolvers();
  const dialog = h("dialog", { tabIndex: -1 }, h("h2", title), body);
  const close = (choice) => {
    dialog.onclose = null;
    dialog.close();
    dialog.remove();
    holdKeys();
    resolve(choice);
  };
  const entries = Object.entries(choices);
  const buttons = entries.map(([key, label]) => button(label, key, () => close(key)));
  const leave = button(entries.length ? "Cancel" : "Close", "Esc", () => close(""));
  dialog.append(h("div.choices", buttons, leave));

  dialog.onclose = () => close("");
  dialog.onkeydown = (event) => {
    const { key, target } = event;
    const isPlain = !(event.ctrlKey || event.metaKey || event.altKey || event.repeat);
    const isOnButton = target.matches("button") && ["Enter", " "].includes(key);
    if (event.isComposing || isOnButton) return;
    if (key === "Escape" || (isPlain && key in choices)) {
      event.preventDefault();
      close(key === "Escape" ? "" : key);
    } else if (isCharacter(event) && key !== " " && !target.matches("input, textarea")) {
      event.preventDefault();
      showUnusedKeys(key).then(releaseKeys);
    }
  };

  document.body.append(dialog);
  dialog.showModal();
  const field = dialog.querySelector("input, textarea");
  dialog.scrollTop = 0; // The browser has scrolled to the first button.
  (field ?? dialog).focus();
  if (field?.matches("input")) field.select();
  releaseKeys();
  return promise;
}

/** Keep `first` and the held keys as text, and show it, if there is any. */
export async function showUnusedKeys(first = "") {
  const text = first + takeHeldText();
  if (!text.trim()) return;
  drafts.addUnusedText(text);
  await showUnusedText();
}

/** Show all the text that was not used. Whatever the marker is still typing is added to it. */
export function showUnusedText() {
  const field = h("textarea.unused", { value: drafts.unusedText(), ariaLabel: "Unused text" });
  field.oninput = () => drafts.setUnusedText(field.value);
  field.onkeydown = (event) => {
    if (event.key !== "Tab") return;
    event.preventDefault(); // On a button, the next Enter would close the dialog.
    insertText("\t");
  };
  return choose("What you typed was not used", [h("p", UNUSED), field]);
}
