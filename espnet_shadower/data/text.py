"""Scripts: the tokens as written, and the words that a reader says for each."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

from num2words import num2words

_TITLES = {"mr": "mister", "mrs": "missus", "ms": "miss", "dr": "doctor", "prof": "professor"}
_ALWAYS = _TITLES | {
    "ok": "okay",
    "etc": "et cetera",
    "vs": "versus",
    "jr": "junior",
    "mt": "mount",
}
_WITH_DOT = {
    "e.g": "for example", "i.e": "that is", "sr": "senior", "ave": "avenue", "rd": "road",
    "capt": "captain", "lt": "lieutenant", "sgt": "sergeant", "gen": "general", "rev": "reverend",
    "inc": "incorporated", "ltd": "limited", "dept": "department", "approx": "approximately",
    "feb": "february", "apr": "april", "aug": "august", "sept": "september", "oct": "october",
    "nov": "november", "dec": "december",
}  # fmt: skip
_BEFORE_NAMES = (*_TITLES, "st", "mt", "vs", "capt", "lt", "sgt", "gen", "rev")
_UNITS = {
    "km": "kilometer", "cm": "centimeter", "mm": "millimeter", "kg": "kilogram",
    "ml": "milliliter", "lb": "pound", "lbs": "pound", "°": "degree",
}  # fmt: skip
_CURRENCIES = {
    "$": ("dollar", "dollars", "cent", "cents"),
    "€": ("euro", "euros", "cent", "cents"),
    "£": ("pound", "pounds", "penny", "pence"),
    "¥": ("yen", "yen", "sen", "sen"),
}
_SCALES = ("thousand", "million", "billion", "trillion")
_SYMBOLS = {"&": "and", "%": "percent", "+": "plus", "@": "at"}
_PLAIN = str.maketrans({"’": "'", "‘": "'", "ʼ": "'", "`": "'", "´": "'", "æ": "ae", "œ": "oe",
                        "ø": "o", "ł": "l", "ß": "ss", "−": "-"})  # fmt: skip
_AMOUNT = r"(\d{1,3}(?:,\d{3})+(?!\d)|\d+)(?:\.(\d+))?"


@dataclass(frozen=True)
class Token:
    written: str
    spoken: tuple[str, ...]  # lower case; empty for a token that has no English reading


def tokenize(script: str) -> list[Token]:
    """One token for each whitespace-separated item that holds a letter or a digit."""
    items = script.split()
    plain = ["", *(_fold(item) for item in items), ""]
    tokens: list[Token] = []
    for index, item in enumerate(items):
        words = _speak(*plain[index : index + 3])
        if any(character.isalnum() for character in item):
            tokens.append(Token(item, words))
        elif tokens:  # a lone "&" or "%" is said, but is no token of its own
            tokens[-1] = Token(tokens[-1].written, tokens[-1].spoken + words)
    return tokens


def spoken_words(script: str) -> list[str]:
    return [word for token in tokenize(script) for word in token.spoken]


def sentences(tokens: Sequence[Token]) -> list[range]:
    """The positions of each sentence's tokens. The dot of a title or an initial ends none."""
    ends = [0]
    for index, (token, following) in enumerate(pairwise(tokens), 1):
        text, opening = token.written.rstrip("\"'”’)]"), following.written.lstrip("\"'“‘([")[:1]
        core = text.lstrip("\"'“‘([").lower()[:-1]
        abbreviated = core in _BEFORE_NAMES or re.fullmatch(r"(\w\.)+\w|[a-hj-z]", core)
        numbered = core in ("no", *_WITH_DOT) and opening.isdigit()
        stops = text[-1] in "?!。" or (text[-1] == "." and not abbreviated and not numbered)
        if stops and not opening.islower():
            ends.append(index)
    return [range(start, end) for start, end in pairwise([*ends, len(tokens)])]


def _fold(item: str) -> str:
    item = re.sub(r"(\d)([¼½¾])", r"\1 and \2", item)
    decomposed = unicodedata.normalize("NFKD", item.translate(_PLAIN))
    return "".join(c for c in decomposed if unicodedata.category(c) not in ("Mn", "Cf"))


def _speak(before: str, item: str, after: str) -> tuple[str, ...]:
    text = item.lower()
    core = re.sub(r"^\W+|\W+$", "", text)
    if core in _ALWAYS:
        text = _ALWAYS[core]
    elif core in _WITH_DOT and core + "." in text:
        text = _WITH_DOT[core]
    elif core in ("am", "pm") and before[-1:].isdigit():
        text = " ".join(core)
    elif core == "st":
        text = "saint" if after[:1].isupper() and not before[:1].isupper() else "street"
    elif core == "no" and text.endswith(".") and after[:1].isdigit():
        text = "number"
    elif core in _UNITS and before[-1:].isdigit():
        text = _UNITS[core] + "s" * (before != "1")
    elif core in _SCALES and before[:1] in _CURRENCIES and before[-1:].isdigit():
        text = f"{core} {_CURRENCIES[before[0]][1]}"
    elif text[:1] in _CURRENCIES and text[-1:].isdigit() and after.lower().startswith(_SCALES):
        text = text[1:]
    if any(character.isdigit() for character in text):
        text = _speak_numbers(text)
    for symbol, word in _SYMBOLS.items():
        text = text.replace(symbol, f" {word} ")
    return tuple(re.findall(r"[a-z]+(?:'[a-z]+)*", text))


def _speak_numbers(text: str) -> str:
    text = re.sub(r"(?<=\d)([ap])m\b", r" \1 m", text)
    text = re.sub(r"^-(?=\d)", "minus ", text)
    text = re.sub(r"^(\d{1,4})[-–](\d{1,4})\W*$", r"\1 to \2", text)
    text = re.sub(rf"([$€£¥]){_AMOUNT}", _money, text)
    text = re.sub(r"(?<!\d)(\d{1,2}):(\d\d)(?!\d)", _clock, text)
    text = re.sub(r"(?<![\d/])([1-9])[/⁄]([2-9])(?![\d/])", _fraction, text)
    text = re.sub(r"(\d{1,15})(?:st|nd|rd|th)\b", lambda m: _number(m[1], "ordinal"), text)
    text = re.sub(r"(\d*0)'?s\b", lambda m: re.sub("y$", "ie", _integer(m[1]).strip()) + "s", text)
    text = re.sub(
        rf"{_AMOUNT}({'|'.join(_UNITS)})(?:(?<=°)|\b)",
        lambda m: f"{_decimal(m[1], m[2])} {_UNITS[m[3]]}{'s' * (m[0] != '1' + m[3])} ",
        text,
    )
    return re.sub(_AMOUNT, lambda m: _decimal(m[1], m[2]) if m[2] else _integer(m[1]), text)


def _number(digits: str, form: str = "cardinal") -> str:
    digits = digits.replace(",", "")
    if len(digits) > 15 or (len(digits) > 1 and digits[0] == "0"):
        return _spelled(digits)
    return f" {num2words(int(digits), to=form).replace(' and ', ' ')} "


def _spelled(digits: str) -> str:
    return "".join(_number(digit) for digit in digits)


def _integer(digits: str) -> str:
    is_year = re.fullmatch(r"(1[1-9]|20)\d\d", digits)
    return _number(digits, "year" if is_year else "cardinal")


def _decimal(whole: str, fraction: str | None) -> str:
    return _number(whole) + (f"point{_spelled(fraction)}" if fraction else "")


def _money(match: re.Match[str]) -> str:
    unit, units, cent, cents = _CURRENCIES[match[1]]
    whole, fraction = match[2], match[3]
    if fraction and len(fraction) != 2:
        return f"{_decimal(whole, fraction)}{units} "
    count = int(fraction or 0)
    parts = (
        [_number(whole) + (unit if whole == "1" else units)] if whole != "0" or not count else []
    )
    if count:
        parts.append(_number(str(count)) + (cent if count == 1 else cents))
    return " and ".join(parts) + " "


def _clock(match: re.Match[str]) -> str:
    hour, minute = _number(str(int(match[1]))), int(match[2])
    return hour + ("o'clock " if minute == 0 else "oh" * (minute < 10) + _number(str(minute)))


def _fraction(match: re.Match[str]) -> str:
    part = {"2": "half", "4": "quarter"}.get(match[2]) or _number(match[2], "ordinal").strip()
    return f"{_number(match[1])}{part}{'s' * (match[1] != '1')} "
