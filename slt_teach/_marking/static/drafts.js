// What was typed and not yet saved. It outlasts a move to another answer, and a reload.
const drafts = new Map(JSON.parse(sessionStorage.drafts ?? "[]"));
const name = ({ student, item }) => `${student} ${item}`;

export const all = () => [...drafts.values()];

export const get = (entry) => drafts.get(name(entry));

/** With no draft, forget it. */
export function set(entry, draft) {
  if (draft) drafts.set(name(entry), draft);
  else drafts.delete(name(entry));
  sessionStorage.drafts = JSON.stringify([...drafts]);
  dispatchEvent(new Event("drafts"));
}

addEventListener("beforeunload", (event) => {
  if (drafts.size) event.preventDefault();
});
