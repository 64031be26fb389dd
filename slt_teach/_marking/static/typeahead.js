// Keys that are pressed while the page waits for the server. They are held, and played back in
// order when it is ready, so that each goes where it would have gone on a fast link.
// This file imports nothing and is loaded first, so it also holds keys while the page loads.

const NOT_HELD = /^(Shift|Control|Alt|AltGraph|Meta|CapsLock|Dead|Process|Unidentified|F\d+)$/;
const SHORTCUTS = { a: "selectAll", z: "undo" }; // with Ctrl or Cmd
const CARET_MOVES = {
  ArrowLeft: ["backward", "character"],
  ArrowRight: ["forward", "character"],
  ArrowUp: ["backward", "line"],
  ArrowDown: ["forward", "line"],
  Home: ["backward", "lineboundary"],
  End: ["forward", "lineboundary"],
};
const DELETIONS = { Backspace: "backward", Delete: "forward" };
const WRITTEN_AS = { Enter: "\n", Tab: "\t" };

const held = []; // each is a key with its modifiers, or { text } that was pasted or composed
let isHolding = true;
let focusedBefore = null;

// While keys are held, the focus is in this hidden field, so an accent can be composed there.
const waitingField = () => document.querySelector("#waiting");

/** Whether a key event types a character. Windows reports AltGr as Ctrl and Alt together. */
export function isCharacter({ key, ctrlKey, metaKey, altKey }) {
  return [...key].length === 1 && !metaKey && (!ctrlKey || altKey);
}

/** Whether this key was held, and so was pressed before the marker saw what is now shown. */
export const wasTypedAhead = (event) => !event.isTrusted;

export function holdKeys() {
  isHolding = true;
  if (document.activeElement === waitingField()) return;
  focusedBefore = document.activeElement;
  waitingField().focus({ preventScroll: true });
}

/** Play the held keys back. If one of them makes the page wait again, the rest stay held. */
export function releaseKeys() {
  if (document.activeElement === waitingField()) {
    waitingField().blur();
    focusedBefore?.focus({ preventScroll: true });
  }
  isHolding = false;
  while (held.length > 0 && !isHolding) playBack(held.shift());
}

/** Return the held keys as text. They will not be played back. */
export function takeHeldText() {
  let characters = [];
  for (const press of held.splice(0)) {
    if (press.text) characters = characters.concat([...press.text]);
    else if (isCharacter(press)) characters.push(press.key);
    else if (press.key === "Backspace") characters.pop();
    else if (press.key in WRITTEN_AS) characters.push(WRITTEN_AS[press.key]);
  }
  return characters.join("");
}

/** Put text at the caret, as typing would. */
export function insertText(text) {
  document.execCommand("insertText", false, text);
}

function playBack(press) {
  if (press.text) {
    // The page moves the focus to the field that should take this text.
    const notice = new CustomEvent("beforetext", { detail: press.text, cancelable: true });
    if (dispatchEvent(notice)) insertText(press.text);
    return;
  }
  const event = new KeyboardEvent("keydown", { ...press, bubbles: true, cancelable: true });
  const isLeftToBrowser = document.activeElement.dispatchEvent(event);
  if (isLeftToBrowser) imitateBrowser(press);
}

/** A browser does nothing for a key event that a script made, so do what it would have done. */
function imitateBrowser(press) {
  const { key, shiftKey, ctrlKey, metaKey, altKey } = press;
  const target = document.activeElement;
  const byWord = ctrlKey || altKey;
  if (target.matches("button") && ["Enter", " "].includes(key)) {
    target.click();
  } else if (isCharacter(press)) {
    insertText(key);
  } else if (key === "Enter" && target.matches("textarea")) {
    insertText("\n");
  } else if (key === "Tab") {
    moveFocus(shiftKey ? -1 : 1);
  } else if (key in CARET_MOVES) {
    const [direction, unit] = CARET_MOVES[key];
    const step = byWord && unit === "character" ? "word" : unit;
    getSelection().modify(shiftKey ? "extend" : "move", direction, step);
  } else if (key in DELETIONS) {
    if (byWord) getSelection().modify("extend", DELETIONS[key], "word");
    document.execCommand(key === "Backspace" ? "delete" : "forwardDelete");
  } else if ((ctrlKey || metaKey) && key in SHORTCUTS) {
    document.execCommand(SHORTCUTS[key]);
  }
}

function moveFocus(by) {
  const scope = document.activeElement.closest("dialog") ?? document.querySelector("main");
  const controls = [...scope.querySelectorAll("input, textarea, button")];
  const reachable = controls.filter((control) => control.tabIndex >= 0);
  const next = reachable[reachable.indexOf(document.activeElement) + by];
  next?.focus();
  if (next?.matches("input")) next.select();
}

/** Listen before the rest of the page does, but only while keys are held. */
function intercept(type, listener) {
  const whileHolding = (event) => {
    if (isHolding) listener(event);
  };
  addEventListener(type, whileHolding, { capture: true });
}

function swallow(event) {
  event.preventDefault();
  event.stopImmediatePropagation();
}

intercept("keydown", (event) => {
  const { key, shiftKey, ctrlKey, metaKey, altKey } = event;
  const isShortcut = key.length === 1 && !isCharacter(event);
  if (event.isComposing || NOT_HELD.test(key) || (isShortcut && !(key in SHORTCUTS))) return;
  swallow(event);
  // A key that is kept down would otherwise pile up moves that go on after it is let go.
  const isRepeatedMove = event.repeat && /^(Enter|Arrow)/.test(key);
  if (!isRepeatedMove) held.push({ key, shiftKey, ctrlKey, metaKey, altKey });
});
intercept("beforeinput", (event) => {
  if (!event.cancelable) return; // It is being composed, and comes with compositionend.
  swallow(event);
  if (event.data) held.push({ text: event.data });
});
intercept("compositionend", ({ data }) => {
  if (data) held.push({ text: data });
  waitingField().value = "";
});
// A click would act on what is about to be replaced.
intercept("mousedown", swallow);
intercept("click", swallow);
