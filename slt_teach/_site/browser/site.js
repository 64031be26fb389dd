// The script of every page of the website.

import { saveFromDisk } from "./download.js";
import { SiteFigure } from "./figure.js";
import { fitFormulas } from "./formulas.js";

for (const root of document.querySelectorAll(".live-figure")) {
  SiteFigure.open(root).then((figure) => {
    addEventListener("beforeprint", () => figure.prepareToPrint());
  });
}

addEventListener("beforeprint", () => {
  const folded = document.querySelectorAll("article details:not([open])");
  const unfold = (open) => {
    for (const answer of folded) answer.open = open;
  };
  unfold(true);
  addEventListener("afterprint", () => unfold(false), { once: true });
});

addEventListener("load", fitFormulas);

if (location.protocol === "file:") {
  for (const link of document.querySelectorAll(".download-note a.download")) saveFromDisk(link);
}
