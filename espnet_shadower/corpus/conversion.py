"""Running a trained system over a Kaldi directory."""

from pathlib import Path

import numpy as np
import torch

from espnet_shadower.align.dtw import content_path
from espnet_shadower.align.plot import alignment_figure, save_figure
from espnet_shadower.data.audio import write_audio
from espnet_shadower.data.features import read_features, require_same
from espnet_shadower.data.files import write_json
from espnet_shadower.data.kaldi import Utterance, read_dir
from espnet_shadower.system import System

_PLOTS = 10


class SetConverter:
    """Writes wav/<id>.wav and detail/<id>.json, and alignment/<id>.png for some of the set.

    With `beside`, a plot also shows the PPG-DTW path to that directory's take.
    """

    def __init__(
        self,
        system: System,
        utterances: dict[str, Utterance],
        features: Path | None,
        beside: Path | None,
        out: Path,
    ) -> None:
        self.system, self.utterances, self.out = system, utterances, out
        if features:
            require_same(features, system.networks[0].source["made_with"])
        self.features = read_features(features) if features else {}
        self.others = read_dir(beside) if beside else {}
        self.plotted = list(utterances)[:: -(-len(utterances) // _PLOTS)]

    def __call__(self, id: str) -> None:
        network, wave = self.system.networks[0], self.utterances[id].read()
        features = (
            torch.tensor(self.features[id]) if id in self.features else network.features(wave)
        )
        result = self.system(wave, self.utterances[id].shadower, features)
        write_audio(self.out / "wav" / f"{id}.wav", result.wave)
        conversion = result.conversion
        if id in self.plotted and conversion.alignment is not None:
            path = None
            if id in self.others:
                other = network.features(self.others[id].read(allow_silent=True))
                path, _ = content_path(features.cpu().numpy(), other.cpu().numpy())
            figure = alignment_figure(conversion.alignment.float().cpu().numpy(), id, path)
            save_figure(figure, self.out / "alignment" / f"{id}.png")
        detail: dict[str, object] = {"capped": result.capped}
        if conversion.breakdown is not None:
            detail["breakdown"] = np.round(conversion.breakdown.tolist(), 3).tolist()
        write_json(self.out / "detail" / f"{id}.json", detail)
