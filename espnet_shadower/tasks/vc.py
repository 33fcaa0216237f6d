"""The voice conversion task."""

import argparse
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
import torch
from espnet2.tasks.abs_task import AbsTask
from espnet2.train.collate_fn import CommonCollateFn
from espnet2.utils.nested_dict_action import NestedDictAction

from espnet_shadower import registry
from espnet_shadower.data.config import read_config
from espnet_shadower.data.errors import InputError
from espnet_shadower.data.features import read_settings, read_statistics, require_same
from espnet_shadower.data.kaldi import read_map
from espnet_shadower.data.lexicon import phone_ids
from espnet_shadower.data.text import spoken_words
from espnet_shadower.data.weights import read_weights, set_weights
from espnet_shadower.tasks.trainer import VCTrainer
from espnet_shadower.vc.espnet_model import ESPnetVCModel


class Preprocessor:
    """Turns the script into phoneme ids, and the shadower's name into its index."""

    def __init__(self, shadowers: list[str]) -> None:
        self.shadowers = shadowers

    def __call__(self, id: str, data: dict[str, Any]) -> dict[str, np.ndarray]:
        if "text" in data:
            data["text"] = np.array(phone_ids(spoken_words(data["text"])), np.int64)
        if "shadower" in data:
            if data["shadower"] not in self.shadowers:
                raise InputError(f"{id}: its shadower, {data['shadower']}, is not in train")
            data["shadower"] = np.array([self.shadowers.index(data["shadower"])])
        return data


class VCTask(AbsTask):
    """Trains on `source` and `target`, each the feats.scp of a folder from `shadower features`."""

    num_optimizers = 1
    class_choices_list = registry.ALL_CHOICES
    trainer = VCTrainer

    @classmethod
    def add_task_arguments(cls, parser: argparse.ArgumentParser) -> None:
        group = parser.add_argument_group("Task related")
        for name, purpose in {
            "mel_conf": "The settings of the mel spectrogram",
            "annotation_conf": "The settings of stage 3",
            "inference_conf": "The settings of stage 6",
            "features": "The source and target features; filled in from the training data",
        }.items():
            group.add_argument(f"--{name}", action=NestedDictAction, default={}, help=purpose)
        group.add_argument(
            "--target_kind",
            choices=["mel", "ppg"],
            default="mel",
            help="What recipes give as the target",
        )
        group.add_argument(
            "--source_kind",
            choices=["ppg", "script"],
            default="ppg",
            help="What recipes give as the source",
        )
        group.add_argument("--shadowers", nargs="*", default=[], help="Filled in from the data")
        for choices in cls.class_choices_list:
            choices.add_arguments(group)
        parser.set_defaults(
            best_model_criterion=[["valid", "loss", "min"]], keep_nbest_models=1, num_att_plot=1
        )

    @classmethod
    def build_collate_fn(cls, args: argparse.Namespace, train: bool) -> Callable[..., Any]:
        return CommonCollateFn(float_pad_value=0.0, int_pad_value=0, not_sequence=["shadower"])

    @classmethod
    def build_preprocess_fn(cls, args: argparse.Namespace, train: bool) -> Preprocessor:
        return Preprocessor(args.shadowers)

    @classmethod
    def required_data_names(cls, train: bool = True, inference: bool = False) -> tuple[str, ...]:
        return ("source",) if inference else ("source", "target")

    @classmethod
    def optional_data_names(cls, train: bool = True, inference: bool = False) -> tuple[str, ...]:
        return ("text", "shadower", "breakdown")

    @classmethod
    def build_model(cls, args: argparse.Namespace) -> ESPnetVCModel:
        """With `args.features` given, an untrained model; otherwise one fitted to the data."""
        if args.features:
            return registry.build_model(vars(args))
        data = {name: Path(path) for path, name, _ in args.train_data_path_and_name_and_type}
        folders = {name: data[name].parent for name in ("source", "target") if name in data}
        if len(folders) < 2:
            raise InputError("the training data must include the names source and target")
        # ESPnet saves these arguments as config.yaml, which then describes the model in full.
        args.features = {name: read_settings(folder) for name, folder in folders.items()}
        for name, folder in folders.items():
            require_same(folder, registry.feature_settings(vars(args), args.features[name]["kind"]))
        if "shadower" in data:
            args.shadowers = sorted(set(read_map(data["shadower"]).values()))
        if args.scheduler == "onecyclelr" and args.num_iters_per_epoch:
            steps = args.max_epoch * args.num_iters_per_epoch
            args.scheduler_conf = {
                "max_lr": args.optim_conf["lr"],
                "total_steps": steps,
            } | args.scheduler_conf
        model = registry.build_model(vars(args))
        for name, norm in ("source", model.source_norm), ("target", model.target_norm):
            mean, deviation = read_statistics(folders[name])
            norm.mean[:], norm.deviation[:] = torch.from_numpy(mean), torch.from_numpy(deviation)
        _initialise(model, args)
        return model

    @classmethod
    def build_model_from_file(
        cls,
        config_file: Path | str | None = None,
        model_file: Path | str | None = None,
        device: str = "cpu",
    ) -> tuple[ESPnetVCModel, argparse.Namespace]:
        """As in ESPnet, except that weights that do not fit are an error."""
        config = read_config(Path(config_file or Path(model_file or ".").with_name("config.yaml")))
        model = registry.build_model(config)
        if model_file:
            set_weights(model, read_weights(Path(model_file)), Path(model_file))
        return model.to(device), argparse.Namespace(**config)


def _initialise(model: ESPnetVCModel, args: argparse.Namespace) -> None:
    """Check each whole-model `--init_param`, which ESPnet would load even if it lacked weights."""
    for path in args.init_param:
        if ":" not in path and not args.ignore_init_mismatch:
            set_weights(model, read_weights(Path(path)), Path(path))
