// A clicker sends Page Down and Page Up. A slider that has the focus takes those keys for large
// steps before any shortcut sees them, so while presenting we catch them on their way to it.
{
  const commands = { PageDown: "deck:forward", PageUp: "deck:back" };
  const plugin = {
    id: "slt-clicker:keys",
    autoStart: true,
    activate(app) {
      const turn = (event) => {
        if (document.body.dataset.jpDeckMode === "presenting" && event.key in commands) {
          event.preventDefault();
          event.stopPropagation();
          app.commands.execute(commands[event.key]);
        }
      };
      window.addEventListener("keydown", turn, { capture: true });

      // These are not in overrides.d, where one file's list of shortcuts replaces another's.
      const keys = { Space: "deck:forward", ArrowRight: "deck:forward", ArrowLeft: "deck:back" };
      const nowhere = "body[data-jp-deck-mode='presenting']:not(:focus-within)";
      for (const selector of [nowhere, ".jp-Deck .jp-Cell:focus"]) {
        for (const [key, command] of Object.entries(keys)) {
          app.commands.addKeyBinding({ command, keys: [key], selector });
        }
      }
    },
  };
  // What JupyterLab asks of a prebuilt extension. With no imports, there is nothing to bundle.
  (window._JUPYTERLAB ??= {})["slt-clicker"] = { init() {}, get: async () => () => plugin };
}
