"""Lay YAML files over each other and write the result."""

from pathlib import Path

from espnet_shadower.bin.common import parser_for
from espnet_shadower.data.config import (
    SHADOWER_VOICE,
    Config,
    MelSettings,
    merge,
    override,
    read_config,
    section,
    write_config,
)
from espnet_shadower.data.files import read_text


def _vocoder_for(role: Path, mel: Config) -> str:
    """The piper vocoder has one voice, and was trained on the default mel."""
    voices = read_text(role / "voices") if (role / "voices").exists() else None
    return (
        "piper"
        if voices == SHADOWER_VOICE and mel.items() <= vars(MelSettings()).items()
        else "griffin_lim"
    )


def main(argv: list[str]) -> None:
    parser = parser_for("config", __doc__)
    parser.add_argument("files", nargs="+", type=Path)
    parser.add_argument(
        "--features_of", type=Path, help="a YAML file whose feature settings to use"
    )
    parser.add_argument("--only", nargs="+", metavar="SECTION", help="keep only these sections")
    parser.add_argument("--override", nargs="*", default=[], metavar="KEY=VALUE")
    parser.add_argument(
        "--check", action="store_true", help="refuse unknown components and settings"
    )
    parser.add_argument(
        "--voice_of", type=Path, help="a Kaldi directory: choose its vocoder, unless one is named"
    )
    parser.add_argument("--out", type=Path)
    parser.add_argument(
        "--get", nargs="+", default=[], metavar="KEY", help="print these, a line each"
    )
    args = parser.parse_args(argv)
    config: Config = {}
    for path in args.files:
        config = merge(config, read_config(path))
    if args.features_of:
        other = read_config(args.features_of)
        config = {
            k: v
            for k, v in config.items()
            if k not in section(config, "ppg") | section(config, "mel")
        }
        config |= section(other, "ppg") | section(other, "mel")
    if args.voice_of and "vocoder" not in config:
        config["vocoder"] = _vocoder_for(args.voice_of, config.get("mel_conf") or {})
    if args.only:
        config = {key: value for name in args.only for key, value in section(config, name).items()}
    config = override(config, args.override)
    if args.check:
        from espnet_shadower.registry import check_config

        check_config(config)
    if args.out:
        write_config(args.out, config)
    for path in args.get:
        value = config
        for key in path.split("."):
            value = (value or {}).get(key, "")
        print(value or "")
