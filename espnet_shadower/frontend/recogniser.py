"""A frozen CTC recogniser of letters, shared by the features, the word aligner and the scorer."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache

import numpy as np
import torch
from torch import Tensor

from espnet_shadower.align.ctc import Emissions
from espnet_shadower.data.audio import RATE, trim
from espnet_shadower.data.errors import InputError
from espnet_shadower.frontend.cpu_layers import speed_up
from espnet_shadower.frontend.pretrained import LOADING, load_pretrained, load_weights

DEFAULT_RECOGNISER = "facebook/wav2vec2-base-960h"
_WINDOW, _CONTEXT = 15 * RATE, RATE


@dataclass
class Heard:
    emissions: Emissions
    layers: list[Tensor]  # each (frames, width)

    @property
    def text(self) -> str:
        return self.emissions.text()


class Recogniser:
    def __init__(self, name: str, device: str) -> None:
        from transformers import AutoFeatureExtractor, AutoModelForCTC, AutoTokenizer

        self.name, self.device = name, torch.device(device)
        self._model = load_weights(AutoModelForCTC, name, self.device)
        self.dtype = self._model.dtype
        if self.device.type == "cpu":
            speed_up(self._model)
        config = self._model.config
        self.width, self.depth = config.hidden_size, config.num_hidden_layers
        self.hop: int = config.inputs_to_logits_ratio
        self._normalise = load_pretrained(AutoFeatureExtractor, name).do_normalize
        symbols = load_pretrained(AutoTokenizer, name).convert_ids_to_tokens(
            list(range(config.vocab_size))
        )
        self.alphabet = [" " if s == "|" else s.lower() if len(s) == 1 else "" for s in symbols]
        self.blank: int = config.pad_token_id

    def require_layer(self, layer: int) -> None:
        if not 0 <= layer <= self.depth:
            raise InputError(f"{self.name} has layers 0 to {self.depth}, not {layer}")

    @torch.no_grad()
    def __call__(self, wave: np.ndarray | Tensor, layers: Sequence[int] = ()) -> Heard:
        """One recording at a time: padding a batch would change the features."""
        samples = torch.as_tensor(wave, dtype=torch.float32, device=self.device)
        pieces = []
        for window, kept in _windows(samples, self.hop):
            if self._normalise:
                window = (window - window.mean()) / (window.std() + 1e-7)
            with torch.autocast(self.device.type, enabled=False):
                output = self._model(window[None].to(self.dtype), output_hidden_states=bool(layers))
            wanted = [output.logits, *(output.hidden_states[layer] for layer in layers)]
            pieces.append([x[0, kept].float().cpu() for x in wanted])
        logits, *hidden = (torch.cat(parts) for parts in zip(*pieces, strict=True))
        log_probs = logits.log_softmax(-1).numpy()
        return Heard(Emissions(log_probs, self.alphabet, self.blank, self.hop / RATE), hidden)


def _windows(samples: Tensor, hop: int) -> Iterator[tuple[Tensor, slice]]:
    """Overlapping windows, since attention is quadratic, and the frames to keep of each."""
    samples = torch.nn.functional.pad(samples, (0, max(0, 2 * hop - len(samples))))
    frames, context = len(samples) // hop, _CONTEXT // hop
    edges = np.linspace(0, frames, -(-frames // (_WINDOW // hop)) + 1).astype(int)
    for start, end in zip(edges, edges[1:], strict=False):
        lead = min(start, context)
        yield samples[(start - lead) * hop : (end + context) * hop], slice(lead, lead + end - start)


@cache
def _load(name: str, device: str) -> Recogniser:
    return Recogniser(name, device)


def load_recogniser(name: str = DEFAULT_RECOGNISER, device: str = "cpu") -> Recogniser:
    with LOADING:
        return _load(name, str(torch.device(device)).replace("cuda:0", "cuda"))


def hear_speech(recogniser: Recogniser, wave: np.ndarray, layers: Sequence[int] = ()) -> Heard:
    """Hear a recording without spending time on its quiet ends. `emissions.start` says where."""
    speech, start = trim(wave)
    heard = recogniser(speech, layers)
    heard.emissions.start = start
    return heard
