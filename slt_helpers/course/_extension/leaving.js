// jupyterlab-deck notes in the user's settings that it is presenting. A browser that was closed
// during a lecture would therefore open on slides ever after, so we clear that before it is read.

const DECK = "@deathbeds/jupyterlab-deck:plugin";

let interrupted = false;

export async function prepare(packageNamed) {
  const settings = new (await packageNamed("@jupyterlab/services")).SettingManager();
  const { raw } = await settings.fetch(DECK);
  const cleared = raw.replace(/("active"\s*:\s*)true/g, "$1false");
  interrupted = cleared !== raw;
  if (interrupted) await settings.save(DECK, cleared);
}

export function activate(app) {
  // The deck had also changed to the simple interface, which the page's address remembers.
  if (interrupted && app.shell.mode) app.restored.then(() => (app.shell.mode = "multiple-document"));
}
