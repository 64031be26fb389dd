"""Text and values as Typst source that means only itself."""

import re

_WHITE_SPACE = re.compile(r"[^\S\xa0]+")  # A no-break space stays.
_PUNCTUATION = re.compile(r"[!#-&(-/:-@\[-`{-~]")  # Quotation marks stay, and Typst curls them.
_UNSAFE_IN_STRING = re.compile(r'["\\\x00-\x1f\x7f-\x9f\u2028\u2029]')


def write_words(text: str) -> str:
    """Return markup, on one line, that shows this text."""
    return _PUNCTUATION.sub(r"\\\g<0>", _WHITE_SPACE.sub(" ", text))


def write_string(text: str) -> str:
    """Return a string literal, on one line."""
    return '"' + _UNSAFE_IN_STRING.sub(lambda match: write_symbols(match[0]), text) + '"'


def write_symbols(text: str) -> str:
    """Return each character by its number, which has no meaning in any of Typst's modes."""
    return "".join(f"\\u{{{ord(character):x}}}" for character in text)
