"""Pack an experiment into one zip that holds all that inference needs."""

import shutil
import tempfile
from pathlib import Path

from espnet_shadower.bin.common import parser_for


def main(argv: list[str]) -> None:
    parser = parser_for("pack", __doc__)
    parser.add_argument("experiment", type=Path)
    parser.add_argument("--out", type=Path, required=True, help="a .zip file, or else a folder")
    parser.add_argument("--guided", type=Path, help="the train folder of a script-guided voice")
    parser.add_argument("--listener", type=Path, help="a listener.pth from `shadower listener`")
    parser.add_argument("--half", action="store_true", help="store matrices as float16")
    args = parser.parse_args(argv)

    from espnet_shadower.data.packed import write_zip
    from espnet_shadower.pack import Packer

    with tempfile.TemporaryDirectory() as scratch:
        packer, extras = Packer(Path(scratch), args.half), {}
        if args.guided:
            extras["guided"] = packer.network(args.guided, "guided")
        if args.listener:
            extras["listener"] = Path(shutil.copy(args.listener, packer.out / "listener.pth")).name
        packer.system(args.experiment, extras)
        if args.out.suffix == ".zip":
            write_zip(packer.out, args.out)
        else:
            shutil.copytree(packer.out, args.out, dirs_exist_ok=True)
            args.out.chmod(0o755)
