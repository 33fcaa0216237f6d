"""Step-by-step decoding on the weights of an ESPnet Transformer decoder.

ESPnet's own loop projects the whole memory and history again at every step. Here each key and
value is computed once.
"""

from typing import Any

import torch
from torch import Tensor, nn
from torch.nn import functional as F


class CachedDecoder:
    """For one utterance, in evaluation mode. `memory` is (frames, width)."""

    def __init__(self, decoder: Any, memory: Tensor, steps: int) -> None:
        self.project, encoding = decoder.embed
        self.positions = encoding(memory.new_zeros(1, steps, memory.size(1)))[0]
        self.layers = [_Layer(layer, memory, steps) for layer in decoder.decoders]
        self.norm, self.time = decoder.after_norm, 0

    def step(self, x: Tensor) -> tuple[Tensor, Tensor]:
        """The output for the next input, and the last layer's (heads, frames) attention."""
        x = self.project(x) + self.positions[self.time]
        for layer in self.layers:
            x, weights = layer.step(x, self.time)
        self.time += 1
        return _norm(self.norm, x), weights


class _Layer:
    def __init__(self, layer: Any, memory: Tensor, steps: int) -> None:
        own, cross, feed = layer.self_attn, layer.src_attn, layer.feed_forward
        self.heads, self.scale = own.h, own.d_k**-0.5
        self.norms = layer.norm1, layer.norm2, layer.norm3
        # Plain tensors, because looking attributes up on modules would cost as much as the sums.
        (
            self.query,
            self.key,
            self.value,
            self.out,
            self.cross_query,
            self.cross_out,
            self.up,
            self.down,
        ) = (
            (linear.weight, linear.bias)
            for linear in (
                own.linear_q,
                own.linear_k,
                own.linear_v,
                own.linear_out,
                cross.linear_q,
                cross.linear_out,
                feed.w_1,
                feed.w_2,
            )
        )
        self.keys, self.values = memory.new_zeros(2, own.h, steps, own.d_k)
        self.memory_keys, self.memory_values = (
            linear(memory).view(len(memory), own.h, -1).transpose(0, 1).contiguous()
            for linear in (cross.linear_k, cross.linear_v)
        )

    def step(self, x: Tensor, time: int) -> tuple[Tensor, Tensor]:
        normed = _norm(self.norms[0], x)
        self.keys[:, time] = _linear(self.key, normed).view(self.heads, -1)
        self.values[:, time] = _linear(self.value, normed).view(self.heads, -1)
        history = self.keys[:, : time + 1], self.values[:, : time + 1]
        x = x + _linear(self.out, self._attend(_linear(self.query, normed), *history)[0])
        query = _linear(self.cross_query, _norm(self.norms[1], x))
        context, weights = self._attend(query, self.memory_keys, self.memory_values)
        x = x + _linear(self.cross_out, context)
        return x + _linear(self.down, _linear(self.up, _norm(self.norms[2], x)).relu_()), weights

    def _attend(self, query: Tensor, keys: Tensor, values: Tensor) -> tuple[Tensor, Tensor]:
        weights = torch.bmm(query.view(self.heads, 1, -1), keys.mT).mul_(self.scale).softmax(-1)
        return torch.bmm(weights, values).view(-1), weights[:, 0]


def _linear(parameters: tuple[Tensor, Tensor], x: Tensor) -> Tensor:
    return torch.addmv(parameters[1], parameters[0], x)


def _norm(norm: nn.LayerNorm, x: Tensor) -> Tensor:
    return F.layer_norm(x, x.shape, norm.weight, norm.bias, norm.eps)
