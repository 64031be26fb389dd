// From disk, a browser ignores a link's wish to be saved, and shows a notebook as JSON.

import { make } from "../../../slt_helpers/live/_browser/dom.js";
import { unpack } from "./packed.js";

export function saveFromDisk(link) {
  link.addEventListener("click", async (event) => {
    event.preventDefault();
    const name = link.href.split("/").at(-1);
    const file = await unpack(`${link.href}.js`);
    const href = URL.createObjectURL(await file.blob());
    make("a", { href, download: decodeURIComponent(name) }).click();
  });
}
