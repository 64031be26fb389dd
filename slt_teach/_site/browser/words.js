// Cuts text into words, in a form that ignores case, accents, endings and American spelling.

const FILLERS = new Set("a an and are do does for how in is of on or s the to what why".split(" "));
const SAME_WORDS = [
  [/our/, "or"],
  [/([iy])z/, "$1s"],
  [/ies$/, "y"],
  [/(?<=\w\w[^su])s$/, ""],
  [/(?<=\w{4})(ation|ing|ed|e)$/, ""],
  [/(?<=\w{3})(\w)\1$/, "$1"],
];
const stems = new Map();

export const WORD = /[\p{L}\p{N}]+/gu;

export function stemOf(word) {
  if (!stems.has(word)) {
    const plain = word.toLowerCase().normalize("NFD").replace(/\p{M}/gu, "");
    const stem = SAME_WORDS.reduce((text, rule) => text.replace(...rule), plain);
    stems.set(word, FILLERS.has(plain) ? "" : stem);
  }
  return stems.get(word);
}

export function stemsOf(text) {
  const spelled = text.replace(/\bknn\b/gi, "k-NN");
  return (spelled.match(WORD) ?? []).map(stemOf).filter(Boolean);
}

// Stems as one text, in which a word or a phrase can be counted.
export const phraseOf = (text) => ` ${stemsOf(text).join("  ")} `;
export const countIn = (text, phrase) => text.split(phrase).length - 1;
