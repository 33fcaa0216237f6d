"""Scorers. Every metric is a ratio, so that pooling and resampling work the same for all."""

from abc import ABC, abstractmethod
from dataclasses import dataclass, field

import numpy as np

from espnet_shadower.data.memo import Memo
from espnet_shadower.data.stamp import with_files
from espnet_shadower.score.content import Ratio, agreement, departures, error_rates, normalise


@dataclass
class Scores:
    ratios: dict[str, Ratio]
    heard: dict[str, str] = field(default_factory=dict)  # by take, for the listening page


class AbsScorer(ABC):
    """Built as `cls(memo, device, **scorer_conf)`. `memo` shares work between systems."""

    def __init__(self, memo: Memo, device: str) -> None:
        self.memo, self.device = memo, device

    @abstractmethod
    def __call__(
        self, script: str, output: np.ndarray, source: np.ndarray, reference: np.ndarray
    ) -> Scores:
        """Score one utterance. Called from several threads at once."""

    def describe(self) -> dict[str, str]:
        """What the results should say about how they were measured."""
        return {}

    def hear(self, wave: np.ndarray) -> str:
        """A transcript for the listening page."""
        return ""


class S1WERScorer(AbsScorer):
    """The paper's metrics. A `second_recogniser` adds the content metrics again as `second_*`."""

    def __init__(
        self,
        memo: Memo,
        device: str,
        recogniser: str = "facebook/wav2vec2-base-960h",
        second_recogniser: str | None = None,
        f0_min: float = 60,
        f0_max: float = 500,
    ) -> None:
        super().__init__(memo, device)
        self.recognisers = {"": recogniser} | (
            {"second_": second_recogniser} if second_recogniser else {}
        )
        self._identities = with_files(self.recognisers)
        self.f0_range = float(f0_min), float(f0_max)

    def describe(self) -> dict[str, str]:
        return {f"{prefix}recogniser": name for prefix, name in self.recognisers.items()}

    def hear(self, wave: np.ndarray, prefix: str = "") -> str:
        def compute() -> str:
            from espnet_shadower.score.transcriber import transcribe

            return transcribe(wave, self.recognisers[prefix], self.device)

        return normalise(self.memo.value(compute, wave, self._identities[prefix]))

    def __call__(
        self, script: str, output: np.ndarray, source: np.ndarray, reference: np.ndarray
    ) -> Scores:
        from espnet_shadower.score.acoustic import analyse, compare

        def analysis(wave: np.ndarray) -> dict[str, np.ndarray]:
            return self.memo.arrays(lambda: analyse(wave, *self.f0_range), wave, self.f0_range)

        script, ratios = normalise(script), {}

        def add(prefix: str, found: dict[str, Ratio]) -> None:
            ratios.update({prefix + name: ratio for name, ratio in found.items()})

        for recogniser in self.recognisers:
            s1 = self.hear(reference, recogniser)
            add(f"{recogniser}reference_", error_rates(script, s1))
            for take, wave in ("", output), ("source_", source):
                heard, prefix = self.hear(wave, recogniser), recogniser + take
                add(prefix, error_rates(script, heard))
                add(f"{prefix}s1_", error_rates(s1, heard))
                add(
                    f"{prefix}departure_",
                    agreement(departures(script, heard), departures(script, s1)),
                )
        for take, wave in ("", output), ("source_", source):
            metrics = compare(analysis(wave), analysis(reference))
            names = ("mcd", "mcd_standard", "f0_rmse", "f0_corr", "durr")
            add(take, {name: (metrics.get(name, 0), name in metrics) for name in names})
            add(take, {"without_f0": (100 * ("f0_rmse" not in metrics), 1)})
        takes = {"output": output, "source": source, "reference": reference}
        return Scores(ratios, {take: self.hear(wave) for take, wave in takes.items()})
