// Which key presses are commands, and where the others go.
// Wherever a comment can be typed, a character is text, and is a command only after the prefix.
import { act } from "./app.js";
import { showUnusedKeys } from "./dialog.js";
import { isCharacter, wasTypedAhead } from "./typeahead.js";

export const LEFT_TO_BROWSER = Symbol("what a command returns if the key should act as usual");
const PREFIX = ";"; // No comment begins with it.
const MODIFIERS = /^(Shift|Control|Alt|AltGraph|Meta|CapsLock)$/;
const COMPOSING = /^(Dead|Process)$/; // an accent, or a key for an input method
const EVEN_IN_TEXT = /^(Enter|Escape|ArrowUp|ArrowDown|(Shift\+)?Page(Up|Down))$/;
const TEXT_FIELDS = "textarea, [type=search]";

let isAfterPrefix = false;

function setAfterPrefix(value) {
  isAfterPrefix = value;
  document.body.classList.toggle("after-prefix", value);
}

/** Run the command that this key stands for, or else have the view take it as text. */
export function handleKey(event, view, commands) {
  const { key, target } = event;
  if (event.isComposing || MODIFIERS.test(key)) return;
  const isPrefixed = isAfterPrefix;
  setAfterPrefix(false);
  const isText = isCharacter(event) || COMPOSING.test(key);
  if (!isText && (event.ctrlKey || event.metaKey || event.altKey)) return;

  const name = nameKey(event);
  if (isUsedByTarget(name, target)) return;
  if (name === PREFIX || (name === "Enter" && event.repeat)) {
    event.preventDefault();
    setAfterPrefix(name === PREFIX);
    return;
  }
  const command = commands[name];
  if (command && (!isText || isPrefixed || needsNoPrefix(event, view))) {
    if (command(event) !== LEFT_TO_BROWSER) event.preventDefault();
  } else if (isText) {
    const text = COMPOSING.test(key) ? "" : key;
    if (!findField(text, view)) event.preventDefault();
  }
}

/** Find a field for text that was pasted or composed while the page waited. */
export function handleText(event, view) {
  setAfterPrefix(false);
  if (document.activeElement.matches(TEXT_FIELDS)) return;
  if (!findField(event.detail, view)) event.preventDefault();
}

/** Focus the field for this text and return true. If the view has none, keep the text as unused. */
function findField(text, view) {
  if (view.takeText) view.takeText(text);
  else act(() => showUnusedKeys(text));
  return Boolean(view.takeText);
}

/** Return the key's name in the tables of commands, such as "n", "Enter" or "Shift+PageUp". */
function nameKey({ key, shiftKey }) {
  if (/^[A-Z]$/.test(key)) return key.toLowerCase();
  return shiftKey && (key.length > 1 || key === " ") ? `Shift+${key}` : key;
}

/** Whether the field or the button that has the focus needs this key for itself. */
function isUsedByTarget(name, target) {
  if (target.matches("button, a")) return name === "Enter" || name === " ";
  if (target.matches(TEXT_FIELDS)) return !EVEN_IN_TEXT.test(name);
  if (!target.matches(".points.unsaved")) return false;
  if (name === "ArrowLeft") return target.selectionStart > 0;
  if (name === "ArrowRight") return target.selectionEnd < target.value.length;
  return false;
}

/** Whether this character cannot be the start of a comment. */
function needsNoPrefix(event, view) {
  if (view.currentEditor) return event.key === " ";
  // Somebody who types ahead has not seen that there is no next answer.
  return !(view.isFinished && wasTypedAhead(event));
}

addEventListener("mousedown", () => setAfterPrefix(false));
