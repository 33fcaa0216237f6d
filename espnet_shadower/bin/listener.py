"""Fit the model that marks words to speechocean762's scores. Writes listener.pth and results.json.

It is cross-validated over every speaker, and then fitted to the speakers of train/ alone.
"""

from pathlib import Path
from typing import Any

from espnet_shadower.bin.common import each, parser_for


def main(argv: list[str]) -> None:
    parser = parser_for("listener", __doc__, heavy=True)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--out", type=Path, required=True)
    args = parser.parse_args(argv)

    import numpy as np

    from espnet_shadower.data.audio import read_audio
    from espnet_shadower.data.files import write_json
    from espnet_shadower.data.memo import Memo
    from espnet_shadower.data.text import tokenize
    from espnet_shadower.data.weights import save_whole
    from espnet_shadower.feedback.evidence import gather
    from espnet_shadower.simulate.speechocean import read_corpus
    from espnet_shadower.tasks.listener import Rated, cross_validate, fit, summarise

    def rate(reading: Any) -> Rated:
        pairs = zip(tokenize(reading.script), reading.scores, strict=True)
        words, scores = zip(
            *((word, score) for token, score in pairs for word in token.spoken), strict=True
        )
        wave = read_audio(reading.audio)

        def compute() -> dict[str, Any]:
            evidence = gather(wave, words, args.device)
            spoken = [span is not None for span in evidence.spans]
            return {"spoken": spoken, "sound": evidence.sound, "cues": evidence.cues}

        stored = Memo(args.out / "cache").arrays(compute, wave, words)
        return Rated(reading.speaker, 1 - np.array(scores) / 10, **stored)

    readings = read_corpus(args.corpus)
    rated = each(rate, readings, args.shard, "readings")
    if not args.shard:
        summary = summarise(rated, cross_validate(rated))
        listener = fit(
            [x for x, reading in zip(rated, readings, strict=True) if reading.set == "train"]
        )
        listener.threshold.fill_(summary["threshold"])
        save_whole(listener.state_dict(), args.out / "listener.pth")
        write_json(args.out / "results.json", summary)
        print(summary)
