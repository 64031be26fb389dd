// In a narrow window the theme keeps its two menus in drawers, which only a pointer can open. This
// lets the keyboard open them too. course.css keeps the focus out of a closed one.

const DRAWERS = [
  { id: "__navigation", selector: ".sidebar-drawer", name: "Contents of the course" },
  { id: "__toc", selector: ".toc-drawer", name: "Contents of this page" },
];

function connectDrawer({ id, selector, name }) {
  const toggle = document.getElementById(id);
  const drawer = document.querySelector(selector);
  const buttons = [...document.querySelectorAll(`label[for="${id}"]:not(.overlay)`)];
  const setOpen = (isOpen) => {
    toggle.checked = isOpen;
    for (const button of buttons) button.ariaExpanded = isOpen;
  };
  toggle.addEventListener("change", () => setOpen(toggle.checked));
  setOpen(toggle.checked);

  for (const button of buttons) {
    Object.assign(button, { tabIndex: 0, role: "button", ariaLabel: name });
    button.addEventListener("keydown", (event) => {
      if (event.key !== "Enter" && event.key !== " ") return;
      event.preventDefault();
      setOpen(true);
      drawer.querySelector("a")?.focus({ preventScroll: true });
    });
  }
  drawer.addEventListener("keydown", ({ key }) => {
    if (key !== "Escape" || !toggle.checked) return;
    setOpen(false);
    buttons.find((button) => button.offsetWidth)?.focus();
  });
  // An open drawer would cover the focus when that moves on to the page.
  drawer.addEventListener("focusout", ({ relatedTarget }) => {
    if (relatedTarget && !drawer.contains(relatedTarget)) setOpen(false);
  });
}

export function connectDrawers() {
  for (const drawer of DRAWERS) connectDrawer(drawer);
}
