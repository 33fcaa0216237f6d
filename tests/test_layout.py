import re
import sys

from support import ROOT, run

ORDER = "data jobs align frontend vc vocoder score registry system pack"
ORDER += " corpus simulate feedback tasks bin"


def test_imports_run_one_way():
    rank = {name: index for index, name in enumerate(ORDER.split())}
    for part in rank:
        for path in [
            *ROOT.glob(f"espnet_shadower/{part}/*.py"),
            *ROOT.glob(f"espnet_shadower/{part}.py"),
        ]:
            imported = set(
                re.findall(r"from espnet_shadower(?:\.| import )([a-z]+)", path.read_text())
            )
            assert all(rank[name] <= rank[part] for name in imported), path
            assert part != "feedback" or "simulate" not in imported, path


def test_the_command_and_the_registry_load_without_torch():
    code = "import sys, espnet_shadower.registry, espnet_shadower.bin.feedback\n"
    code += "print('torch' in sys.modules)"
    assert run(sys.executable, "-c", code).strip() == "False"
