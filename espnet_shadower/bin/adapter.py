"""Train the piper vocoder's adapter. OUT replaces espnet_shadower/vocoder/adapter.pth."""

from pathlib import Path

from espnet_shadower.bin.common import parser_for


def main(argv: list[str]) -> None:
    parser = parser_for("adapter", __doc__)
    parser.add_argument("--out", type=Path, required=True)
    parser.add_argument("--sentences", type=int, default=500, help="how many to generate")
    parser.add_argument("--steps", type=int, default=2000)
    args = parser.parse_args(argv)

    import numpy as np

    from espnet_shadower.data.weights import save_whole
    from espnet_shadower.simulate.sentences import distinct_sentences
    from espnet_shadower.tasks.adapter import fit, say

    random = np.random.default_rng(0)
    pairs = [say(sentence, random) for sentence in distinct_sentences(args.sentences, None, 5)]
    weights = fit(pairs, args.steps, random).state_dict()
    save_whole({name: x.half() for name, x in weights.items()}, args.out)
