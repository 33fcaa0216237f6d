"""What conversion needs from a frontend, on top of ESPnet's interface."""

from abc import abstractmethod
from typing import Any

import torch
from espnet2.asr.frontend.abs_frontend import AbsFrontend
from torch import Tensor
from torch.nn.utils.rnn import pad_sequence


class FrozenFrontend(AbsFrontend):
    """A pretrained extractor for 16 kHz audio, run one utterance at a time.

    Its weights stay out of the module tree, so a task neither trains, initialises nor saves them.
    """

    hop_length: int
    kept: Any

    def keep(self, model: torch.nn.Module) -> None:
        """Hold `model` as `self.kept`, outside the module tree."""
        object.__setattr__(self, "kept", model.requires_grad_(False))

    @abstractmethod
    def extract(self, wave: Tensor) -> Tensor:
        """(samples,) to (frames, output_size())."""

    @torch.no_grad()
    def forward(self, input: Tensor, input_lengths: Tensor) -> tuple[Tensor, Tensor]:
        rows = [self.extract(wave[:n]) for wave, n in zip(input, input_lengths, strict=True)]
        lengths = input_lengths.new_tensor([len(row) for row in rows])
        return pad_sequence(rows, batch_first=True).to(input.device), lengths
