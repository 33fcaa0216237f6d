"""Hugging Face models, by name or from a folder, with every weight accounted for."""

import threading
from typing import Any

import torch

from espnet_shadower.data.errors import InputError
from espnet_shadower.frontend.precision import fast_dtype

LOADING = threading.RLock()  # transformers changes global state while it loads a model


def load_pretrained(loader: Any, name: str, **options: Any) -> Any:
    """`loader.from_pretrained(name)`, where any failure is an error that names the model."""
    from transformers.utils import logging

    logging.set_verbosity_error()
    logging.disable_progress_bar()
    options["trust_remote_code"] = False

    def load(offline: bool) -> Any:
        loaded = loader.from_pretrained(name, local_files_only=offline, **options)
        # Given only a model's config.json, transformers builds an empty tokenizer and says nothing.
        if getattr(loaded, "vocab_size", None) == 0:
            raise ValueError("its tokenizer has no vocabulary")
        return loaded

    try:
        try:  # what is already here needs no network
            return load(offline=True)
        except (OSError, ValueError, TypeError):
            return load(offline=False)
    except (OSError, ValueError, RuntimeError) as error:
        raise InputError(f"cannot load {name}: {str(error).splitlines()[0]}") from error


def load_weights(loader: Any, name: str, device: torch.device) -> Any:
    """A frozen model, in the precision that is fastest on `device`."""
    dtype = fast_dtype(device)
    model, report = load_pretrained(
        loader,
        name,
        dtype=dtype,
        attn_implementation=None if dtype == torch.float32 else "eager",  # None: fused, if it can
        output_loading_info=True,
        use_kernels=False,  # they are downloaded code
    )
    # The mask embedding serves pretraining alone, and recognisers ship without it.
    missing = sorted(key for key in report["missing_keys"] if "masked_spec_embed" not in key)
    if missing:
        raise InputError(f"{name} has no weights for {len(missing)} tensors, such as {missing[0]}")
    return model.eval().requires_grad_(False).to(device)
