"""Train Parallel WaveGAN on Kaldi directories, or go on from its last checkpoint."""

import os
from pathlib import Path

from espnet_shadower.bin.common import add_config, parser_for
from espnet_shadower.data.config import read_config


def main(argv: list[str]) -> None:
    parser = parser_for("vocoder", __doc__)
    for name in ("--train", "--dev"):
        parser.add_argument(name, nargs="+", type=Path, required=True, metavar="KALDI_DIR")
    add_config(parser, "mel_conf")
    parser.add_argument(
        "--vocoder_config", type=Path, required=True, help="in parallel-wavegan's format"
    )
    parser.add_argument("--out", type=Path, required=True)
    parser.add_argument("--ngpu", type=int, choices=[0, 1], default=0)
    args = parser.parse_args(argv)
    if not args.ngpu:
        os.environ["CUDA_VISIBLE_DEVICES"] = ""  # that trainer takes any GPU it can see

    from espnet_shadower.registry import mel_settings
    from espnet_shadower.tasks.vocoder import train_vocoder

    mel = mel_settings(read_config(args.config))
    train_vocoder(args.train, args.dev, mel, read_config(args.vocoder_config), args.out)
