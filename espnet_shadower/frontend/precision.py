"""Choosing bfloat16 where the hardware makes it faster."""

import os

import torch


def fast_dtype(device: torch.device) -> torch.dtype:
    """bfloat16 where it is native. Emulated, as on AVX2, it is slower than float32."""
    if os.environ.get("SHADOWER_FP32"):
        return torch.float32
    if device.type == "cuda":
        native = torch.cuda.is_bf16_supported(including_emulation=False)
    else:
        # oneDNN also claims support on early AVX-512, where it only emulates.
        native = torch.ops.mkldnn._is_mkldnn_bf16_supported() and (
            torch.cpu._is_avx512_bf16_supported() or torch.cpu._is_amx_tile_supported()
        )
    return torch.bfloat16 if native else torch.float32


def autocast(device: torch.device) -> torch.autocast:
    enabled = fast_dtype(device) == torch.bfloat16
    return torch.autocast(device.type, torch.bfloat16, enabled=enabled)
