"""Make DUMP/<kind>/<set>/<role> from DATA/<set>/<role>. The kind is ppg, mel or script."""

from pathlib import Path

from espnet_shadower.bin.common import add_config, each, parser_for
from espnet_shadower.data.config import read_config
from espnet_shadower.data.kaldi import read_dir


def main(argv: list[str]) -> None:
    parser = parser_for("features", __doc__, heavy=True)
    parser.add_argument("folders", nargs="+", type=Path, metavar="DUMP/KIND/SET/ROLE")
    parser.add_argument("--data", type=Path, required=True)
    add_config(parser, "frontend, frontend_conf and mel_conf")
    args = parser.parse_args(argv)

    from espnet_shadower.data.features import chunks, has_chunk, write_index

    sets = {folder: read_dir(args.data.joinpath(*folder.parts[-2:])) for folder in args.folders}
    work = [
        (folder.parts[-3], [utterances[id] for id in ids], archive)
        for folder, utterances in sets.items()
        for archive, ids in chunks(folder, list(utterances)).items()
    ]
    if missing := [chunk for chunk in work[args.shard or slice(None)] if not has_chunk(chunk[2])]:
        from espnet_shadower.corpus.extraction import Extractor

        extract = Extractor(read_config(args.config), args.device)
        each(lambda chunk: extract(*chunk), missing, None, "archives")
    if not args.shard:
        for folder, utterances in sets.items():
            write_index(folder, list(utterances))
