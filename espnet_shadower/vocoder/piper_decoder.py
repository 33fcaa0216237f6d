"""The waveform decoder of a Piper voice, run by torch from the voice's ONNX file.

That way it uses a GPU or bfloat16, which onnxruntime's CPU build cannot.
"""

from collections.abc import Callable
from functools import partial
from pathlib import Path

import onnx
import torch
from huggingface_hub import hf_hub_download, try_to_load_from_cache
from torch import Tensor
from torch.nn import functional as F

from espnet_shadower.data.errors import InputError
from espnet_shadower.frontend.precision import fast_dtype

HOP, LATENT = 256, 192
_VOICES = "rhasspy/piper-voices"
_WINDOW, _CONTEXT = 480, 16  # frames; the decoder sees less far than the context
_LENGTH_STEP = 32  # oneDNN and cuDNN prepare their kernels anew for every length


def voice_file(name: str, suffix: str = ".onnx") -> Path:
    if name.count("-") != 2:
        raise InputError(f"{name}: a Piper voice is named like en_US-john-medium")
    locale, speaker, quality = name.split("-")
    path = f"{locale.split('_')[0]}/{locale}/{speaker}/{quality}/{name}{suffix}"
    cached = try_to_load_from_cache(_VOICES, path)  # what is already here needs no network
    try:
        return Path(cached if isinstance(cached, str) else hf_hub_download(_VOICES, path))
    except (OSError, ValueError) as error:
        cause = str(error).splitlines()[0]
        raise InputError(f"cannot load the Piper voice {name}: {cause}") from error


class PiperDecoder:
    """HiFi-GAN, from (LATENT, frames) to samples. `input` names the latent in the voice's graph."""

    def __init__(self, model: onnx.ModelProto, device: str = "cpu") -> None:
        self.device = torch.device(device)
        self.dtype = fast_dtype(self.device) if device == "cpu" else torch.float32
        nodes = [node for node in model.graph.node if node.name.startswith("/dec/")]
        self.input = nodes[0].input[0]
        needed = {name for node in nodes for name in node.input}
        tensors = {t.name: t for t in model.graph.initializer if t.name in needed}
        tensors |= {n.output[0]: n.attribute[0].t for n in nodes if n.op_type == "Constant"}
        self._weights = {name: self._weight(tensor) for name, tensor in tensors.items()}
        self._steps = [
            (_operation(node), list(node.input), node.output[0])
            for node in nodes
            if node.op_type != "Constant"
        ]
        self._last_use = {name: out for _, names, out in self._steps for name in names}

    def _weight(self, tensor: onnx.TensorProto) -> Tensor:
        weight = torch.tensor(onnx.numpy_helper.to_array(tensor)).to(self.device, self.dtype)
        return _time_major(weight) if weight.ndim == 3 else weight

    def __call__(self, latent: Tensor) -> Tensor:
        pieces = []
        for start in range(0, latent.size(1), _WINDOW):
            lead = min(start, _CONTEXT)
            wave = self._decode(latent[:, start - lead : start + _WINDOW + _CONTEXT])
            pieces.append(wave[HOP * lead :][: HOP * _WINDOW])
        return torch.cat(pieces)

    def _decode(self, latent: Tensor) -> Tensor:
        padded = F.pad(latent[None], (0, -latent.size(1) % _LENGTH_STEP), "replicate")
        values = self._weights | {self.input: _time_major(padded.to(self.device, self.dtype))}
        for operation, names, out in self._steps:
            values[out] = operation(*(values[name] for name in names))
            for name in names:
                if self._last_use[name] == out:
                    del values[name]
        return values[out].flatten()[: HOP * latent.size(1)].float().cpu()


def _time_major(x: Tensor) -> Tensor:
    return x[:, :, None].contiguous(memory_format=torch.channels_last)


def _operation(node: onnx.NodeProto) -> Callable[..., Tensor]:
    given = {a.name: onnx.helper.get_attribute_value(a) for a in node.attribute}
    if node.op_type in ("Conv", "ConvTranspose"):
        return partial(
            F.conv2d if node.op_type == "Conv" else F.conv_transpose2d,
            stride=(1, *given["strides"]),
            padding=(0, given["pads"][0]),
            dilation=(1, *given["dilations"]),
        )
    if node.op_type == "LeakyRelu":
        return partial(F.leaky_relu, negative_slope=given["alpha"])
    return getattr(torch, node.op_type.lower())
