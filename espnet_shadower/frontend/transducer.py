"""A frozen Parakeet transducer: the English words of a recording, and their times."""

from functools import cache

import torch
from torch import Tensor

from espnet_shadower.data.audio import RATE
from espnet_shadower.frontend.cpu_layers import speed_up
from espnet_shadower.frontend.pretrained import LOADING, load_pretrained, load_weights
from espnet_shadower.frontend.word_search import TimedWord, WordSearch

_LONGEST = 500  # frames encoded at once, since attention is quadratic
_PAUSE = 3  # frames


class Transducer:
    def __init__(self, name: str, device: torch.device) -> None:
        from transformers import AutoModelForTDT, AutoProcessor

        self.model = load_weights(AutoModelForTDT, name, device)
        if device.type == "cpu":
            speed_up(self.model, few_rows=True)
        processor, config = load_pretrained(AutoProcessor, name), self.model.config
        self.extractor = processor.feature_extractor
        self.hop: int = self.extractor.hop_length * config.encoder_config.subsampling_factor
        pieces = processor.tokenizer.convert_ids_to_tokens(list(range(config.vocab_size)))
        self.search = WordSearch(self.model, pieces)

    @torch.no_grad()
    def __call__(self, wave: Tensor) -> list[TimedWord]:
        """A long recording is cut where it is quietest, and each passage is heard afresh."""
        frames = len(wave) // self.hop
        if frames <= _LONGEST:
            return self.search(self.encode(wave)[:frames]) if frames > 1 else []
        power = wave.square().unfold(0, _PAUSE * self.hop, self.hop).sum(1)
        cut = frames // 4 + int(power[frames // 4 : -frames // 4].argmin()) + _PAUSE // 2
        early, late = map(self, wave.tensor_split([cut * self.hop]))
        return early + [TimedWord(word.written, word.start + cut, word.end + cut) for word in late]

    def encode(self, wave: Tensor) -> Tensor:
        mel = self.extractor(wave.cpu().numpy(), sampling_rate=RATE, return_tensors="pt")
        features = mel.input_features.to(self.model.device, self.model.dtype)
        return self.model.get_audio_features(features).pooler_output[0]


@cache
def _load(name: str, device: str) -> Transducer:
    return Transducer(name, torch.device(device))


def load_transducer(name: str, device: str = "cpu") -> Transducer:
    with LOADING:
        return _load(name, device.replace("cuda:0", "cuda"))
