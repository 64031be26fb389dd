// Orders the sections that search.py has listed, so that the one that teaches a topic comes first.

import { countIn, phraseOf, stemOf, stemsOf, WORD } from "./words.js";

// What a match earns in each place. A term is set in bold type where it is defined.
const POINTS = { heading: 4, terms: 3, title: 1.5, text: 2, words: 0.2 };
const WHOLE_NAME = 4; // more, if the query is the whole of a heading or a term
const TAUGHT_HERE = 3; // a factor, for the chapter to which the glossary sends the query
const HALF_COUNT = 2; // This many mentions in the text earn half of its points.

function prepare(section) {
  const heading = section.heading.replace(/^\d+(\.| ·) /, "");
  const text = section.paragraphs.map(phraseOf).join("|");
  const terms = section.terms.map(phraseOf);
  const places = {
    heading: phraseOf(heading),
    terms: terms.join("|"),
    title: phraseOf(section.title),
    text,
    words: phraseOf(section.words),
  };
  return { section, places, names: [phraseOf(heading.split(":")[0]), ...terms] };
}

function scorePhrase({ places }, phrase) {
  let score = 0;
  for (const [place, text] of Object.entries(places)) {
    const count = countIn(text, phrase);
    score += POINTS[place] * (place === "text" ? count / (count + HALF_COUNT) : Math.min(count, 1));
  }
  return score;
}

export class Ranking {
  constructor({ sections, glossary }) {
    this.entries = sections.map(prepare);
    // "Support vector machine (SVM)" has two names.
    this.glossary = glossary.map(({ term, page }) => {
      const names = term.split(/ \((?=.*\)\.?$)/);
      return { page, names, phrases: names.map(phraseOf) };
    });
  }

  // The sections that match, best first, and the wordings of the query that were looked for.
  search(query) {
    const phrase = phraseOf(query);
    const known = this.glossary.find(({ phrases }) => phrases.includes(phrase));
    const wordings = known?.names ?? [this.completeWords(query)];
    // "Ridge" is short for "Ridge regression", if no other term begins so.
    const longer = this.glossary.filter(({ phrases }) => phrases[0].startsWith(phrase));
    const teacher = known ?? (longer.length === 1 ? longer[0] : null);
    const scores = wordings.map((wording) => this.score(wording));
    const found = this.entries.map(({ section }, i) => {
      const factor = section.weight * (section.page === teacher?.page ? TAUGHT_HERE : 1);
      return { section, score: factor * Math.max(...scores.map((list) => list[i])) };
    });
    const best = found.filter(({ score }) => score > 0).sort((a, b) => b.score - a.score);
    const taught = best.findIndex(({ section }) => section.page === known?.page);
    if (taught > 0) best.unshift(...best.splice(taught, 1));
    return { sections: best.map(({ section }) => section), wordings };
  }

  // The query, with each word that no section has replaced by one that begins with it, if any does.
  completeWords(query) {
    const texts = this.entries.flatMap(({ places }) => Object.values(places));
    return query.replace(WORD, (word) => {
      const stem = stemOf(word);
      if (!stem || texts.some((text) => text.includes(` ${stem} `))) return word;
      const words = this.entries.flatMap(({ section }) => section.paragraphs.join(" ").match(WORD));
      return words.find((other) => other && stemOf(other).startsWith(stem)) ?? word;
    });
  }

  // A score for each section. It is 0 unless the section has as many of the words as any has.
  score(query) {
    const phrase = phraseOf(query);
    const words = stemsOf(query).map((stem) => ` ${stem} `);
    const byWord = words.map((word) => this.entries.map((entry) => scorePhrase(entry, word)));
    const counts = this.entries.map((_, i) => byWord.filter((scores) => scores[i]).length);
    const most = Math.max(1, ...counts);
    const rarities = byWord.map((scores) => {
      return Math.log(1 + scores.length / Math.max(1, scores.filter(Boolean).length));
    });
    const total = rarities.reduce((sum, rarity) => sum + rarity, 0);
    return this.entries.map((entry, i) => {
      if (counts[i] < most) return 0;
      const apart = byWord.reduce((sum, scores, j) => sum + (scores[i] * rarities[j]) / total, 0);
      const together = scorePhrase(entry, phrase);
      return apart + together + (entry.names.includes(phrase) ? WHOLE_NAME : 0);
    });
  }
}
