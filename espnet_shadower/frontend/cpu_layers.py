"""Inference-only replacements that run a wav2vec2-style model faster on a CPU.

They compute the same functions. The gain comes from memory layout: oneDNN convolves time-major
data about twice as fast, and multiplies faster by weights that were reordered once. In float32
that reordering pays only for inputs of a few rows; for more, MKL is a tenth faster.
"""

import torch
from torch import Tensor, nn
from torch.nn import functional as F

_GELU, _FIRST_LAYER = "GELUActivation", ("conv", "layer_norm", "activation")


class PackedLinear(nn.Module):
    def __init__(self, linear: nn.Linear) -> None:
        super().__init__()
        self.packed = torch.ops.mkldnn._reorder_linear_weight(linear.weight.detach(), 150)
        self.bias = linear.bias

    def forward(self, x: Tensor) -> Tensor:
        return torch.ops.mkldnn._linear_pointwise(x, self.packed, self.bias, "none", [], "")


class TimeMajorConv(nn.Module):
    """(batch, channels, time) in and out, with the channels adjacent in memory."""

    def __init__(self, conv: nn.Conv1d) -> None:
        super().__init__()
        self.kernel = conv.weight.detach()[:, :, None].clone(memory_format=torch.channels_last)
        self.bias, self.stride = conv.bias, conv.stride[0]

    def forward(self, x: Tensor) -> Tensor:
        if x.size(1) == 1:  # the waveform itself: one small matrix product
            windows = x[:, 0].unfold(1, self.kernel.size(3), self.stride)
            return F.linear(windows, self.kernel.flatten(1), self.bias).mT
        image = x.mT[:, None].permute(0, 3, 1, 2)
        return F.conv2d(image, self.kernel, self.bias, (1, self.stride))[:, :, 0]


class NormalisedFirstLayer(nn.Module):
    """A convolution of one waveform, each channel normalised over time, then GELU.

    The channels' statistics follow from those of the few samples under the kernel, so the
    normalisation goes into the kernel, and the network's largest tensor is written only once.
    """

    def __init__(self, conv: nn.Conv1d, norm: nn.GroupNorm) -> None:
        super().__init__()
        self.kernel, self.stride, self.norm = conv.weight[:, 0].double(), conv.stride[0], norm

    def forward(self, x: Tensor) -> Tensor:
        windows = x.squeeze((0, 1)).unfold(0, self.kernel.size(1), self.stride).contiguous()
        exact = windows.double()
        variance = (self.kernel @ exact.T.cov(correction=0) * self.kernel).sum(1)
        kernel = self.kernel * (self.norm.weight / (variance + self.norm.eps).sqrt())[:, None]
        bias = self.norm.bias - kernel @ exact.mean(0)
        return torch.ops.aten.gelu_(F.linear(windows, kernel.to(x), bias.to(x))).T[None]


class InPlaceGELU(nn.Module):
    """Asking the kernel for a second tensor of this size costs more than the function."""

    def forward(self, x: Tensor) -> Tensor:
        torch.ops.aten.gelu_(x if x.is_contiguous() else x.mT)
        return x


def speed_up(model: nn.Module, few_rows: bool = False) -> None:
    """Replace the layers of a frozen CPU model in place."""
    if not torch.backends.mkldnn.is_available():
        return
    for name, child in model.named_children():
        if type(child) is nn.Linear and (few_rows or child.weight.dtype == torch.bfloat16):
            setattr(model, name, PackedLinear(child))
        elif type(child) is nn.Conv1d and child.groups == 1 and child.padding == (0,):
            setattr(model, name, TimeMajorConv(child))
        elif type(child).__name__.endswith("GroupNormConvLayer"):
            conv, norm, activation = (getattr(child, n) for n in _FIRST_LAYER)
            if type(activation).__name__ == _GELU:
                setattr(model, name, NormalisedFirstLayer(conv, norm))
        elif type(child).__name__ == _GELU:
            setattr(model, name, InPlaceGELU())
        elif nn.utils.parametrize.is_parametrized(child, "weight"):
            nn.utils.parametrize.remove_parametrizations(child, "weight")
        else:
            speed_up(child, few_rows)
