"""Find the numbers in Markdown text, whether they are written in digits or in words."""

import re
from typing import NamedTuple

# fmt: off
WORDS = {
    "zero": 0, "one": 1, "two": 2, "three": 3, "four": 4, "five": 5, "six": 6, "seven": 7,
    "eight": 8, "nine": 9, "ten": 10, "eleven": 11, "twelve": 12, "twenty": 20, "thirty": 30,
    "forty": 40, "fifty": 50, "sixty": 60, "seventy": 70, "eighty": 80, "ninety": 90,
    "hundred": 100, "thousand": 1000, "twice": 2,
    # "A third" is one part in 3.
    "half": 2, "third": 3, "quarter": 4, "fifth": 5, "sixth": 6, "seventh": 7, "eighth": 8,
    "ninth": 9, "tenth": 10,
}
# fmt: on

_SIGN = r"(?:(?<![)}])-)?"  # after a closing bracket, it is a subtraction
DIGITS = rf"(?<![\w.]){_SIGN}\d+(?:,\d{{3}})*(?:\.\d+)?(?:e[-+]\d+)?%?(?!\d|\.\d|,\d{{3}})"
_NUMBER = re.compile(rf"{DIGITS}|\b(?i:{'|'.join(WORDS)})\b")

_PART = (
    r"\b(?i:theorem|thm|lemma|proposition|prop|corollary|definition|equation|eq|figure|fig|table"
    r"|section|sec|chapter|exercise|page|pp)"
)
_LABEL = r"\d+(?:\.\d+)*"
_YEAR = r"(?:19|20)\d\d"
_REFERENCE = re.compile(
    "|".join(
        [
            rf"{_PART}s\.? {_LABEL}(?:(?:, |,? and |,? or | to |-|–){_LABEL})*",
            rf"(?:{_PART}\. ?|{_PART} |§ ?){_LABEL}",
            rf"(?:\d+ )?\((?:[A-Z][A-Za-z ]+, )?{_YEAR}\)",  # 58 (1963), and (Springer, 2009)
            rf"(?<![\d.])(?!2000){_YEAR}(?!\d|\.\d)",  # any other year; 2000 is usually a count
        ]
    )
)


class Number(NamedTuple):
    """A number as it is written, and where it starts in its text."""

    text: str
    start: int = 0

    @property
    def is_word(self):
        return self.text.isalpha()

    @property
    def value(self):
        """The same float for "0.25" and "25%", or for "six" and "6"."""
        if self.is_word:
            return WORDS[self.text.lower()]
        value = float(self.text.removesuffix("%").replace(",", ""))
        if self.text.endswith("%"):
            return round(value / 100, 12)
        return value

    @property
    def unit(self):
        """What its last digit is worth."""
        decimals = len(self.text.removesuffix("%").partition(".")[2])
        if self.text.endswith("%"):
            decimals += 2
        return 10.0**-decimals


def plain(markdown):
    """Return the text on one line, without code blocks, addresses, `$`, `*` or LaTeX's spacing."""
    text = re.sub(r"```.*?```|(?<=\])\(\S+?\)|https?://\S+", " ", markdown, flags=re.DOTALL)
    text = re.sub(r"[$*]", "", text).replace("{,}", ",").replace("−", "-")
    text = re.sub(r"(\\[A-Za-z]+)(?<!frac)(?=\d)", r"\1 ", text)  # as in \le0.05
    text = re.sub(r"\\[,; ]", " ", text)
    text = re.sub(r"(?<=\d)\s*(?:per ?cent\b|\\?%)", "%", text)
    return " ".join(text.split())


def find_numbers(text):
    """Return the numbers in a plain text, except years and references such as "Theorem 10.1"."""
    blanked = _REFERENCE.sub(lambda match: " " * len(match[0]), text)
    return [Number(match[0], match.start()) for match in _NUMBER.finditer(blanked)]


def find_digits(text):
    """Return every number that is written in digits."""
    return [Number(match[0], match.start()) for match in re.finditer(DIGITS, text)]
