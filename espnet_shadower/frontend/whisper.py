"""Whisper, to transcribe and to say how likely each word of a known script sounds in context."""

from collections.abc import Sequence
from functools import cache

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional as F

from espnet_shadower.data.audio import RATE
from espnet_shadower.frontend.cpu_layers import speed_up
from espnet_shadower.frontend.pretrained import LOADING, load_pretrained, load_weights

WINDOW = 30 * RATE
FRAME_SECONDS = 0.02
_TOKENS_A_SECOND = 8  # well above speech; it ends Whisper's occasional endless repetition
_SILENCE_AFTER = 4 * RATE


class Whisper:
    def __init__(self, name: str, device: torch.device) -> None:
        from transformers import (
            AutoTokenizer,
            WhisperFeatureExtractor,
            WhisperForConditionalGeneration,
        )

        self.extractor = load_pretrained(WhisperFeatureExtractor, name)
        self.tokenizer = load_pretrained(AutoTokenizer, name)
        self.model = load_weights(WhisperForConditionalGeneration, name, device)
        if device.type == "cpu":
            speed_up(self.model.model.encoder.layers)
            speed_up(self.model.model.decoder.layers, few_rows=True)
        multilingual = getattr(self.model.generation_config, "is_multilingual", False)
        self.options = {"language": "en", "task": "transcribe"} if multilingual else {}
        prompt = ["startoftranscript", *self.options.values(), "notimestamps"]
        self.prompt = self.tokenizer.convert_tokens_to_ids([f"<|{token}|>" for token in prompt])

    def _mel(self, wave: np.ndarray, samples: int) -> Tensor:
        mel = self.extractor(wave, sampling_rate=RATE, max_length=samples, return_tensors="pt")
        return mel.input_features.to(self.model.device, self.model.dtype)

    def transcribe(self, wave: np.ndarray) -> str:
        texts = []
        for window in np.array_split(wave, -(-len(wave) // WINDOW)):
            limit = 10 + _TOKENS_A_SECOND * len(window) // RATE
            tokens = self.model.generate(
                self._mel(window, WINDOW), max_new_tokens=limit, **self.options
            )
            texts += self.tokenizer.batch_decode(tokens, skip_special_tokens=True)
        return " ".join(texts).strip()

    @torch.no_grad()
    def encode(self, wave: np.ndarray) -> Tensor:
        """(1, frames, width) for at most one window.

        The sound is padded by a few seconds instead of to Whisper's 30, which costs a fraction.
        """
        encoder = self.model.model.encoder
        mel = self._mel(wave, min(WINDOW, (len(wave) + _SILENCE_AFTER) // RATE * RATE))
        x = F.gelu(encoder.conv2(F.gelu(encoder.conv1(mel)))).mT
        x = x + encoder.embed_positions.weight[: x.size(1)]
        for layer in encoder.layers:
            x = layer(x, None)
        return encoder.layer_norm(x)

    @torch.no_grad()
    def expect(self, wave: np.ndarray, words: Sequence[str]) -> tuple[np.ndarray, np.ndarray]:
        """Each word's log probability given the sound and the words before it, and the encoding."""
        encoded = self.encode(wave)
        spellings = [
            w.capitalize() if i == 0 or w.split("'")[0] == "i" else w for i, w in enumerate(words)
        ]
        pieces = [self._tokens(spelling) for spelling in spellings]
        ids = torch.tensor(
            [*self.prompt, *(id for piece in pieces for id in piece)], device=encoded.device
        )
        hidden = self.model.model.decoder(
            ids[None, :-1], encoder_hidden_states=encoded, use_cache=False
        )
        log_probs = (
            self.model.proj_out(hidden[0][0, len(self.prompt) - 1 :]).float().log_softmax(-1)
        )
        log_probs, first, result = log_probs.cpu(), 0, []
        for word, piece in zip(words, pieces, strict=True):
            # A capital is no difference in sound, so either first token will do.
            openings = list({self._tokens(word)[0], self._tokens(word.capitalize())[0]})
            rest = log_probs[range(first + 1, first + len(piece)), piece[1:]].sum()
            result.append(float(log_probs[first, openings].logsumexp(0) + rest))
            first += len(piece)
        return np.array(result), encoded[0].float().cpu().numpy()

    def _tokens(self, word: str) -> list[int]:
        return self.tokenizer.encode(" " + word, add_special_tokens=False)[:5]


@cache
def _load(name: str, device: str) -> Whisper:
    return Whisper(name, torch.device(device))


def load_whisper(name: str, device: str = "cpu") -> Whisper:
    with LOADING:
        return _load(name, device)
