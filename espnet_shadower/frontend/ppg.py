"""Phonetic posteriorgrams from a CTC recogniser."""

import numpy as np
import torch
from torch import Tensor

from espnet_shadower.align.ctc import Emissions
from espnet_shadower.data.audio import RATE
from espnet_shadower.data.errors import InputError
from espnet_shadower.frontend.abs_frontend import FrozenFrontend
from espnet_shadower.frontend.recogniser import (
    DEFAULT_RECOGNISER,
    Heard,
    Recogniser,
    load_recogniser,
)


class PPGFrontend(FrozenFrontend):
    """The recogniser's posteriors, followed by one hidden layer unless `layer` is None."""

    def __init__(
        self, model: str = DEFAULT_RECOGNISER, layer: int | None = 9, fs: int | str = RATE
    ) -> None:
        super().__init__()
        if str(fs) not in (str(RATE), "16k"):  # stock ESPnet recipes pass their sampling rate
            raise InputError(f"the PPG frontend needs audio at {RATE} Hz, not fs={fs}")
        self.model, self.layers = model, [] if layer is None else [layer]
        recogniser = load_recogniser(model)
        recogniser.require_layer(layer or 0)
        self.hop_length = recogniser.hop
        self._size = len(recogniser.alphabet) + recogniser.width * len(self.layers)

    def output_size(self) -> int:
        return self._size

    def extract(self, wave: Tensor) -> Tensor:
        heard = load_recogniser(self.model, str(wave.device))(wave, self.layers)
        return torch.cat([torch.from_numpy(heard.emissions.log_probs).exp(), *heard.layers], dim=1)


def as_heard(features: np.ndarray, start: float, recogniser: Recogniser) -> Heard:
    """What the recogniser heard, from the features that `PPGFrontend` made of it."""
    posteriors, hidden = np.hsplit(features, [len(recogniser.alphabet)])
    log_probs, step = np.log(posteriors.clip(min=1e-5)), recogniser.hop / RATE
    emissions = Emissions(log_probs, recogniser.alphabet, recogniser.blank, step, start)
    return Heard(emissions, [torch.tensor(hidden)])
