"""Step-by-step decoding on the weights of an ESPnet Transformer decoder.

ESPnet's own loop projects the whole memory and history again at every step. Here each key and
value is computed once.
"""

from collections.abc import Callable
from typing import Any

import torch
from torch import Tensor


class CachedDecoder:
    """For one utterance, in evaluation mode. `memory` is (frames, width)."""

    def __init__(self, decoder: Any, memory: Tensor, steps: int) -> None:
        self.project, encoding = decoder.embed
        self.positions = encoding(memory.new_zeros(1, steps, memory.size(1)))[0]
        self.layers = [_Layer(layer, memory, steps) for layer in decoder.decoders]
        self.norm, self.time = _norm(decoder.after_norm), 0

    def step(self, x: Tensor, seen: slice = slice(None)) -> tuple[Tensor, Tensor]:
        """The output for the next input, and the last layer's attention over the `seen` frames."""
        x = self.project(x) + self.positions[self.time]
        for layer in self.layers:
            x, weights = layer.step(x, self.time, seen)
        self.time += 1
        return self.norm(x), weights[:, 0]


class _Layer:
    def __init__(self, layer: Any, memory: Tensor, steps: int) -> None:
        own, cross, feed = layer.self_attn, layer.src_attn, layer.feed_forward
        self.heads, scale = own.h, own.d_k**-0.5
        # Plain tensors, because looking attributes up on modules would cost as much as the sums.
        self.norms = [_norm(norm) for norm in (layer.norm1, layer.norm2, layer.norm3)]
        self.out, self.cross_query, self.cross_out, self.up, self.down = map(
            _tensors, (own.linear_out, cross.linear_q, cross.linear_out, feed.w_1, feed.w_2)
        )
        weight, bias = (
            torch.cat([query * scale, key, value])
            for query, key, value in zip(
                *map(_tensors, (own.linear_q, own.linear_k, own.linear_v)), strict=True
            )
        )
        self.project = weight, bias
        self.history = memory.new_zeros(2, own.h, steps, own.d_k)  # keys and values
        self.memory = torch.stack([cross.linear_k(memory) * scale, cross.linear_v(memory)])
        self.memory = self.memory.view(2, len(memory), own.h, -1).transpose(1, 2).contiguous()

    def step(self, x: Tensor, time: int, seen: slice) -> tuple[Tensor, Tensor]:
        projected = _linear(self.project, self.norms[0](x)).view(3, self.heads, -1)
        self.history[:, :, time] = projected[1:]
        x = x + _linear(self.out, self._attend(projected[0], self.history[:, :, : time + 1])[0])
        query = _linear(self.cross_query, self.norms[1](x))
        context, weights = self._attend(query, self.memory[:, :, seen])
        x = x + _linear(self.cross_out, context)
        return x + _linear(self.down, _linear(self.up, self.norms[2](x)).relu_()), weights

    def _attend(self, query: Tensor, pairs: Tensor) -> tuple[Tensor, Tensor]:
        keys, values = pairs.unbind()
        weights = torch.bmm(query.view(self.heads, 1, -1), keys.mT).softmax(-1)
        return torch.bmm(weights, values).view(-1), weights


def _tensors(module: Any) -> tuple[Tensor, Tensor]:
    return module.weight.detach(), module.bias.detach()


def _linear(parameters: tuple[Tensor, Tensor], x: Tensor) -> Tensor:
    return torch.addmv(parameters[1], parameters[0], x)


def _norm(module: Any) -> Callable[[Tensor], Tensor]:
    arguments = module.normalized_shape, *_tensors(module), module.eps
    return lambda x: torch.layer_norm(x, *arguments)
