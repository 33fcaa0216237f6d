"""The registries of components, and a model built from a configuration.

Components are named by import path and loaded when chosen, which keeps this quick to import.
"""

import inspect
import sys
from functools import cache, partial
from importlib.metadata import entry_points
from pkgutil import resolve_name
from typing import TYPE_CHECKING, Any

from espnet2.train.class_choices import ClassChoices

from espnet_shadower.data.config import Config, MelSettings
from espnet_shadower.data.errors import InputError

if TYPE_CHECKING:
    from espnet_shadower.frontend.abs_frontend import FrozenFrontend
    from espnet_shadower.vc.espnet_model import ESPnetVCModel

ENTRY_POINT_GROUP = "espnet_shadower.components"


class Choices(ClassChoices):
    def __init__(self, name: str, base: str, given: int, **classes: str) -> None:
        """A component inherits `base`, and takes `given` arguments before its settings."""
        super().__init__(name, {}, default=next(iter(classes)))
        self.base, self.given = f"{__package__}.{base}", given
        self.classes: dict[str, Any] = {
            key: f"{__package__}.{path}" for key, path in classes.items()
        }
        for point in _entry_points():  # named "<registry>.<choice>"
            registry, _, choice = point.name.partition(".")
            if registry == name:
                self.classes[choice.lower()] = point.value

    def get_class(self, name: str | None) -> type:
        chosen = self.classes.get(str(name).lower())
        if chosen is None:
            raise InputError(f"no {self.name} named {name}; choose from {', '.join(self.classes)}")
        chosen = resolve_name(chosen) if isinstance(chosen, str) else chosen
        if not issubclass(chosen, resolve_name(self.base)):
            raise InputError(f"the {self.name} {name} must inherit {self.base.replace(':', '.')}")
        return chosen

    def chosen(self, config: Config) -> tuple[str, Config]:
        return str(config.get(self.name, self.default)), config.get(f"{self.name}_conf") or {}

    def build(self, config: Config, *args: Any) -> Any:
        """The component that `config` chooses with the keys `<name>` and `<name>_conf`."""
        name, settings = self.chosen(config)
        return configured(self.get_class(name), f"{self.name}_conf", settings, *args)


@cache
def _entry_points() -> Any:
    return entry_points(group=ENTRY_POINT_GROUP)


def configured(factory: Any, section: str, settings: Config, *args: Any) -> Any:
    """`factory(*args, **settings)`, where a misspelt or missing setting is an error."""
    _bind(factory, section, settings, len(args), complete=True)
    return factory(*args, **settings)


def _bind(factory: Any, section: str, settings: Config, given: int, complete: bool) -> None:
    signature = inspect.signature(factory)
    try:
        (signature.bind if complete else signature.bind_partial)(*[None] * given, **settings)
    except TypeError as error:
        known = ", ".join(list(signature.parameters)[given:])
        raise InputError(f"{section}: {error}; the settings are {known}") from error


def check_config(config: Config) -> None:
    """Find unknown components and settings without building anything."""
    mel_settings(config)
    for choices in ALL_CHOICES:
        name, settings = choices.chosen(config)
        _bind(choices.get_class(name), f"{choices.name}_conf", settings, choices.given, False)


frontend_choices = Choices(
    "frontend",
    "frontend.abs_frontend:FrozenFrontend",
    0,
    ppg="frontend.ppg:PPGFrontend",
    parakeet="frontend.parakeet:ParakeetFrontend",
    ppg_sxliu="frontend.bottleneck:BottleneckFrontend",
    s3prl="frontend.s3prl:S3prlFrontend",
)
aligner_choices = Choices("aligner", "align.aas:AbsAligner", 2, aas="align.aas:AASAligner")
vc_choices = Choices(
    "vc",
    "vc.abs_vc:AbsVC",
    1,
    aas_vc="vc.aas_vc:AASVC",
    vtn="vc.vtn:VTN",
    ppg2mel="vc.ppg2mel:PPGToMel",
    taco2_ar="vc.taco2:Taco2",
)
vocoder_choices = Choices(
    "vocoder",
    "vocoder.abs_vocoder:AbsVocoder",
    1,
    griffin_lim="vocoder.griffin_lim:GriffinLim",
    piper="vocoder.piper:PiperVocoder",
    parallel_wavegan="vocoder.parallel_wavegan:ParallelWaveGAN",
)
scorer_choices = Choices("scorer", "score.scorer:AbsScorer", 2, s1_wer="score.scorer:S1WERScorer")
ALL_CHOICES = [frontend_choices, aligner_choices, vc_choices, vocoder_choices, scorer_choices]


def mel_settings(config: Config) -> MelSettings:
    return configured(MelSettings, "mel_conf", config.get("mel_conf") or {})


def feature_settings(config: Config, kind: str) -> Config:
    """All that decides features of a kind, "ppg", "mel" or "script"."""
    if kind == "script":
        return {}
    if kind == "mel":
        return dict(vars(mel_settings(config)))
    name, settings = frontend_choices.chosen(config)
    return {"frontend": name, **settings}


def build_frontend(config: Config, kind: str = "ppg") -> "FrozenFrontend":
    from espnet_shadower.frontend.mel import MelFrontend

    return MelFrontend(mel_settings(config)) if kind == "mel" else frontend_choices.build(config)


def build_model(config: Config) -> "ESPnetVCModel":
    """An untrained model. `config["features"]` describes the data, and training fills it in."""
    from espnet_shadower.vc.abs_vc import VCSpec
    from espnet_shadower.vc.espnet_model import ESPnetVCModel

    source, target = config["features"]["source"], config["features"]["target"]
    shadowers = config.get("shadowers") or []
    spec = VCSpec(
        source["dim"],
        target["dim"],
        source["hop_length"] / target["hop_length"],
        len(shadowers),
        partial(aligner_choices.build, config),
    )
    return ESPnetVCModel(vc_choices.build(config, spec), source["dim"], target["dim"], shadowers)


def register_with_espnet() -> None:
    """Add our frontends to the stock tasks that are imported, and to those imported later."""
    from espnet2.asr.frontend.abs_frontend import AbsFrontend

    def extend(choices: ClassChoices) -> None:
        if choices.base_type is AbsFrontend:
            for name in frontend_choices.classes:
                choices.classes.setdefault(name, frontend_choices.get_class(name))

    def initialise(self: ClassChoices, *args: Any, **kwargs: Any) -> None:
        stock(self, *args, **kwargs)
        extend(self)

    stock, ClassChoices.__init__ = ClassChoices.__init__, initialise
    for name, module in list(sys.modules.items()):
        if name.startswith("espnet2.tasks.") and hasattr(module, "frontend_choices"):
            extend(module.frontend_choices)
