// What every view shares: the server, the place in the class, and the lines that tell the marker.
import { showUnusedKeys } from "./dialog.js";
import { $ } from "./dom.js";
import { holdKeys, releaseKeys } from "./typeahead.js";

const PATIENCE = 90_000; // ms; the server itself waits a minute for slt grade to finish writing
const FADE_AFTER = 400; // ms of waiting

export const app = {
  seat: crypto.randomUUID(),
  hidden: false,
  busy: false,
  place: {}, // view, item and student, as in the address
  show: null, // draws what the server sent
};

export async function ask(action, values = {}) {
  let response;
  try {
    response = await fetch(`api/${action}`, {
      method: "POST",
      body: JSON.stringify({ hidden: app.hidden, ...values }),
      signal: AbortSignal.timeout(PATIENCE),
      keepalive: action === "leave",
    });
  } catch {
    throw new Error("slt mark does not answer. Is it still running in its terminal?");
  }
  if (!response.ok) throw new Error(await response.text());
  return response.json();
}

/** Go to a place. `how` says how the history notes it: pushState, or replaceState. */
export async function go({ view, ...place }, how = "pushState") {
  const data = await ask(view, { seat: app.seat, ...place });
  const here = { view: data.view, item: data.item, student: data.student?.handle ?? data.chosen };
  app.place = Object.fromEntries(Object.entries(here).filter(([, value]) => value));
  const address = `#${new URLSearchParams(app.place)}`;
  if (address !== location.hash) {
    const depth = (history.state ?? 0) + (how === "pushState"); // so that b never leaves the page
    history[how](depth, "", address);
  }
  app.show(data);
}

/**
 * Do one thing at a time. Keys that are pressed meanwhile are played back afterwards. If the
 * action fails, they were meant for a place that was not reached, so they are only shown.
 */
export async function act(action) {
  if (app.busy) return;
  app.busy = true;
  holdKeys();
  $("main").ariaBusy = "true";
  // A delayed transition would do this too, but would have the page painted afresh at each move.
  const fading = setTimeout(() => $("main").classList.add("slow"), FADE_AFTER);
  complain("");
  try {
    await action();
  } catch (error) {
    complain(error.message);
    await showUnusedKeys();
  }
  clearTimeout(fading);
  $("main").classList.remove("slow");
  app.busy = false;
  $("main").ariaBusy = "false";
  releaseKeys();
}

export function complain(text) {
  Object.assign($("#problem"), { textContent: text, hidden: !text });
}

export function tell(text) {
  $("#status").textContent = text;
}
