// The page of search results. Each leads to a section, and quotes the sentences that match best.

import { make } from "../../../slt_helpers/live/_browser/dom.js";
import { unpack } from "./packed.js";
import { Ranking } from "./ranking.js";
import { phraseOf, stemOf, stemsOf, WORD } from "./words.js";

const MOST_RESULTS = 30;
const EXCERPT_LENGTH = 220; // characters, after which no further sentence is begun
const FORMULA = /(\\\(.*?\\\))/;
const END_OF_SENTENCE = /(?<=[.?]["”)]?) (?=[A-Z])(?!(?:(?!\\\().)*\\\))/; // outside formulas

// The sentence that best matches, and those that follow it. A definition is best of all.
function chooseExcerpt({ paragraphs, terms }, wordings) {
  const phrases = wordings.map(phraseOf);
  const stems = wordings.flatMap(stemsOf);
  const isAsked = (text) => phrases.some((phrase) => phraseOf(text).includes(phrase));
  const defined = terms.filter(isAsked);
  let best = { score: -1, sentences: [] };
  for (const paragraph of paragraphs) {
    const sentences = paragraph.split(END_OF_SENTENCE);
    for (const [i, sentence] of sentences.entries()) {
      const present = stemsOf(sentence);
      let score = stems.filter((stem) => present.includes(stem)).length;
      if (isAsked(sentence)) score += 1;
      if (defined.some((term) => sentence.includes(term))) score += 1;
      if (score > best.score) best = { score, sentences: sentences.slice(i) };
    }
  }
  const add = (text, next) => (text.length < EXCERPT_LENGTH ? `${text} ${next}` : text);
  return best.sentences.reduce(add, "").trim();
}

// The text as nodes, with the words of the query marked. MathJax sets the formulas later.
function markWords(text, stems) {
  return text.split(FORMULA).flatMap((part, i) => {
    if (i % 2) return make("span", { class: "math" }, part);
    const pieces = part.split(new RegExp(`(${WORD.source})`, "u"));
    return pieces.map((piece) => (stems.includes(stemOf(piece)) ? make("mark", {}, piece) : piece));
  });
}

function makeResult(section, wordings) {
  const { page, anchor, title, heading } = section;
  const href = `${page.split("/").map(encodeURIComponent).join("/")}.html#${anchor}`;
  const name = heading === title ? title : `${title} › ${heading}`;
  const excerpt = markWords(chooseExcerpt(section, wordings), wordings.flatMap(stemsOf));
  return make("li", {}, make("a", { href }, ...markWords(name, [])), make("p", {}, ...excerpt));
}

function describeCount(count) {
  if (count > MOST_RESULTS) return `These are the best ${MOST_RESULTS} of ${count} sections.`;
  if (count > 1) return `${count} sections match.`;
  return count ? "One section matches." : "No section matches. Try another word.";
}

export async function showSearch(list) {
  const query = new URLSearchParams(location.search).get("q")?.trim() ?? "";
  const status = document.getElementById("search-status");
  document.querySelector(".site-search input").value = query;
  if (!query) return;
  status.textContent = "Searching…";
  const file = await unpack("searchindex.js").catch((error) => {
    status.textContent = "The search could not be loaded. Reload the page to try again.";
    throw error;
  });
  const { sections, wordings } = new Ranking(await file.json()).search(query);
  await window.MathJax.startup.promise;
  list.append(...sections.slice(0, MOST_RESULTS).map((section) => makeResult(section, wordings)));
  await window.MathJax.typesetPromise([list]);
  status.textContent = describeCount(sections.length);
}
