"""Make a recipe that runs outside the checkout."""

import shlex
import shutil
import sys
from pathlib import Path

from espnet_shadower.bin.common import parser_for
from espnet_shadower.data.errors import InputError

_PACKAGE = Path(__file__).parents[1]
_RECIPES = _PACKAGE / "egs2" if (_PACKAGE / "egs2").is_dir() else _PACKAGE.parent / "egs2"


def main(argv: list[str]) -> None:
    parser = parser_for("new", __doc__)
    parser.add_argument("folder", type=Path)
    recipes = sorted(path.parts[-3] for path in _RECIPES.glob("*/vc1/run.sh"))
    parser.add_argument("--recipe", choices=recipes, default="demo")
    args = parser.parse_args(argv)
    if args.folder.exists() and any(args.folder.iterdir()):
        raise InputError(f"{args.folder}: the folder is not empty")
    source = _RECIPES / args.recipe / "vc1"
    args.folder.mkdir(parents=True, exist_ok=True)
    for name in ("conf", "local", "utils"):
        shutil.copytree(source / name, args.folder / name)
    for path in [*source.glob("*.sh"), source / "README.md"]:
        shutil.copy(path, args.folder)
    for script in [*args.folder.rglob("*.sh"), *args.folder.rglob("*.pl")]:
        script.chmod(0o755)
    (args.folder / "path.sh").write_text(
        "# shellcheck shell=bash\n"
        f'export PATH={shlex.quote(str(Path(sys.executable).parent))}:"${{PATH}}"\n'
        ". ./utils/environment.sh\n"
    )
    print(f"{args.folder / 'README.md'} says how to run it")
