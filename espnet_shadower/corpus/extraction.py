"""Extracting the features of a Kaldi directory, a chunk at a time."""

import threading
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import torch

from espnet_shadower import registry
from espnet_shadower.data.audio import trim
from espnet_shadower.data.config import Config
from espnet_shadower.data.errors import map_all
from espnet_shadower.data.features import write_chunk
from espnet_shadower.data.kaldi import Utterance
from espnet_shadower.data.text import spoken_words
from espnet_shadower.frontend import script

_SYMBOL_HOP = 1024  # about how many samples a symbol of the script lasts


class Extractor:
    def __init__(self, config: Config, device: str) -> None:
        self.config, self.device = config, device
        self._frontends: dict[str, Any] = {}
        self._lock = threading.Lock()

    @torch.no_grad()
    def __call__(self, kind: str, utterances: Sequence[Utterance], archive: Path) -> None:
        """The quiet ends of each recording are left out."""
        if kind == "script":
            rows = [script.one_hot([*map(script.spell, spoken_words(u.text))]) for u in utterances]
            starts, hop = [0.0] * len(rows), _SYMBOL_HOP
        else:
            with self._lock:
                if kind not in self._frontends:
                    self._frontends[kind] = registry.build_frontend(self.config, kind)
            frontend, trimmed = self._frontends[kind], map_all(lambda u: trim(u.read()), utterances)
            rows = [frontend.extract(torch.from_numpy(wave).to(self.device)) for wave, _ in trimmed]
            starts, hop = [start for _, start in trimmed], frontend.hop_length
        made_with = registry.feature_settings(self.config, kind)
        settings = {"kind": kind, "dim": rows[0].size(1), "hop_length": hop, "made_with": made_with}
        matrices = {u.id: row.cpu().numpy() for u, row in zip(utterances, rows, strict=True)}
        write_chunk(archive, matrices, starts, settings)
