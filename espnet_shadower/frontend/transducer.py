"""A frozen Parakeet transducer: the English words of a recording, and their times."""

from dataclasses import dataclass
from functools import cache

import torch
from torch import Tensor

from espnet_shadower.data.audio import RATE
from espnet_shadower.frontend.cpu_layers import speed_up
from espnet_shadower.frontend.precision import fast_dtype
from espnet_shadower.frontend.pretrained import LOADING, load_pretrained, load_weights
from espnet_shadower.frontend.recogniser import windows

_OPENS_A_WORD = "▁"


@dataclass
class TimedWord:
    written: str
    start: int  # in frames
    end: int


class Transducer:
    def __init__(self, name: str, device: torch.device) -> None:
        from transformers import AutoModelForTDT, AutoProcessor

        self.model = load_weights(AutoModelForTDT, name, dtype=fast_dtype(device)).to(device)
        if device.type == "cpu":
            speed_up(self.model)  # float32 weights stay mapped from their file, so jobs share them
        processor, config = load_pretrained(AutoProcessor, name), self.model.config
        self.extractor = processor.feature_extractor
        self.hop: int = self.extractor.hop_length * config.encoder_config.subsampling_factor
        self.pieces = processor.tokenizer.convert_ids_to_tokens(list(range(config.vocab_size)))
        # Left to itself, a multilingual model spells a strong accent in another alphabet.
        english = [p.lstrip(_OPENS_A_WORD).isascii() and "<" not in p for p in self.pieces]
        self.barred = ~torch.tensor(english, device=device)
        self.barred[config.blank_token_id] = False

    @torch.no_grad()
    def __call__(self, wave: Tensor) -> tuple[list[TimedWord], int]:
        """The words, and how many frames the recording has."""
        encoded = torch.cat([self.encode(part)[kept] for part, kept in windows(wave, self.hop)])
        return self.decode(encoded), len(encoded)

    def encode(self, wave: Tensor) -> Tensor:
        mel = self.extractor(wave.cpu().numpy(), sampling_rate=RATE, return_tensors="pt")
        features = mel.input_features.to(self.model.device, self.model.dtype)
        return self.model.get_audio_features(features).pooler_output[0]

    def decode(self, encoded: Tensor) -> list[TimedWord]:
        """Greedy. `generate` keeps its state on the model, so threads could not share one."""
        config, decoder = self.model.config, self.model.decoder
        states = [[torch.zeros_like(encoded[:1])] * 2 for _ in decoder.lstm.all_weights]

        def predict(token: int) -> Tensor:
            x = decoder.embedding.weight[token][None]
            for state, weights in zip(states, decoder.lstm.all_weights, strict=True):
                state[:] = torch.lstm_cell(x, state, *weights)  # one step of nn.LSTM is far slower
                x = state[0]
            return decoder.decoder_projector(x)

        words: list[TimedWord] = []
        expected, frame, waited = predict(config.blank_token_id), 0, 0
        while frame < len(encoded):
            logits = self.model.joint(expected, encoded[frame][None])[0]
            token = int(logits[: config.vocab_size].masked_fill(self.barred, -torch.inf).argmax())
            frames = config.durations[int(logits[config.vocab_size :].argmax())]
            if token != config.blank_token_id:
                expected = predict(token)
                piece = self.pieces[token]
                if piece.startswith(_OPENS_A_WORD) or not words:
                    words.append(TimedWord("", frame, frame + 1))
                words[-1].written += piece.lstrip(_OPENS_A_WORD)
                if any(map(str.isalnum, piece)):
                    words[-1].end = frame + max(1, frames)
            waited = 0 if frames else waited + 1
            if waited and (token == config.blank_token_id or waited == config.max_symbols_per_step):
                frames, waited = 1, 0
            frame += frames
        return words


@cache
def _load(name: str, device: str) -> Transducer:
    return Transducer(name, torch.device(device))


def load_transducer(name: str, device: str = "cpu") -> Transducer:
    with LOADING:
        return _load(name, device.replace("cuda:0", "cuda"))
