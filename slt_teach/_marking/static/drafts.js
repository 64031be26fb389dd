// What was typed and not yet saved. It outlasts a move to another answer, and a reload.
// A draft is the fields of one mark. Unused text is what was typed when no field could take it.
import { takeHeldText } from "./typeahead.js";

const drafts = new Map(JSON.parse(sessionStorage.drafts ?? "[]"));
const name = ({ student, item }) => `${student} ${item}`;

export const all = () => [...drafts.values()];

export const get = (entry) => drafts.get(name(entry));

/** Keep the draft, as the last of all. With no draft, forget it. */
export function set(entry, draft) {
  drafts.delete(name(entry));
  if (draft) drafts.set(name(entry), draft);
  sessionStorage.drafts = JSON.stringify([...drafts]);
  dispatchEvent(new Event("drafts"));
}

export const unusedText = () => sessionStorage.unused ?? "";

export function setUnusedText(text) {
  sessionStorage.unused = text.trim() ? text : "";
  dispatchEvent(new Event("drafts"));
}

export function addUnusedText(text) {
  setUnusedText([unusedText(), text].filter(Boolean).join("\n"));
}

addEventListener("beforeunload", (event) => {
  const held = takeHeldText();
  if (held) addUnusedText(held);
  if (drafts.size > 0 || unusedText()) event.preventDefault();
});
