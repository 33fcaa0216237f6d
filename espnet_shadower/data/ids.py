"""Ids that are safe in Kaldi files and as file names, made from what users call things."""

import hashlib
import re
import unicodedata
from collections import Counter
from collections.abc import Iterable

_LONGEST = 60  # bytes; an id joins up to three of these, and must fit in a file name


def safe_ids(names: Iterable[str], keep: str = "-.") -> dict[str, str]:
    """An id for each name. Letters of any script stay, and different names stay different."""
    plain = {}
    for name in names:
        text = re.sub(rf"[^\w{re.escape(keep)}]+", "_", unicodedata.normalize("NFC", name))
        plain[name] = text.encode()[:_LONGEST].decode(errors="ignore").lstrip("-.") or "_"
    counts = Counter(plain.values())
    return {
        name: id
        if counts[id] == 1 or id == name
        else f"{id}_{hashlib.sha1(name.encode()).hexdigest()[:6]}"
        for name, id in plain.items()
    }
