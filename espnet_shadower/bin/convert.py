"""Shadow the recordings of a Kaldi directory. Writes OUT/wav/<id>.wav and OUT/alignment/."""

from pathlib import Path

from espnet_shadower.bin.common import each, parser_for
from espnet_shadower.data.files import read_json
from espnet_shadower.data.kaldi import read_dir, write_map


def main(argv: list[str]) -> None:
    parser = parser_for("convert", __doc__, heavy=True)
    parser.add_argument("data", type=Path, help="such as data/eval/l2r")
    parser.add_argument("--model", type=Path, required=True, help="an experiment folder")
    parser.add_argument("--features", type=Path, help="the directory's PPG, if already extracted")
    parser.add_argument(
        "--beside", type=Path, help="S1's Kaldi directory, for the paper's Figure 3"
    )
    parser.add_argument("--out", type=Path, required=True)
    parser.add_argument("--resume", action="store_true", help="keep the outputs that are there")
    args = parser.parse_args(argv)
    utterances = read_dir(args.data)
    details = {id: args.out / "detail" / f"{id}.json" for id in utterances}
    todo = [
        id
        for id in list(utterances)[args.shard or slice(None)]
        if not (args.resume and details[id].exists() and (args.out / "wav" / f"{id}.wav").exists())
    ]
    if todo:
        from espnet_shadower.corpus.conversion import SetConverter
        from espnet_shadower.system import System

        system = System(args.model, args.device)
        converter = SetConverter(system, utterances, args.features, args.beside, args.out)
        each(converter, todo, None, "utterances", threads=1)  # the seed is global to the process
    if not args.shard:
        capped = {id: int(read_json(path)["capped"]) for id, path in details.items()}
        write_map(args.out / "wav" / "capped", capped)
