import pytest

from espnet_shadower.data import stamp
from espnet_shadower.data.config import merge, override
from espnet_shadower.data.files import atomic


def made(folder, inputs, on_change="delete"):
    assert stamp.begin(folder, inputs, on_change)
    (folder / "a").write_text("first")
    stamp.finish(folder)
    return folder


def test_work_is_reused_only_for_the_same_inputs(tmp_path):
    folder = made(tmp_path / "x", 1)
    assert not stamp.begin(folder, 1)
    assert stamp.begin(folder, 2)
    assert not (folder / "a").exists()


def test_interrupted_work_goes_on_without_its_partial_files(tmp_path):
    stamp.begin(tmp_path, 1)
    (tmp_path / "whole").touch()
    (tmp_path / ".partial-1.wav").touch()
    assert stamp.begin(tmp_path, 1)
    assert sorted(path.name for path in tmp_path.iterdir()) == [".stamp", "whole"]


def test_a_damaged_output_is_made_again(tmp_path):
    folder = made(tmp_path / "x", 1)
    (folder / "a").write_text("")
    assert stamp.begin(folder, 1)
    assert not (folder / "a").exists()


def test_trained_models_and_folders_that_are_not_ours_are_never_deleted(tmp_path):
    stamp.begin(made(tmp_path / "model", 1, "backup"), 2, "backup")
    (tmp_path / "mine").mkdir()
    (tmp_path / "mine" / "a").write_text("first")
    stamp.begin(tmp_path / "mine", 1)
    assert [path.read_text() for path in tmp_path.glob("*.old-*/a")] == ["first", "first"]
    assert not stamp.begin(tmp_path / "model", 1, "backup")
    assert (tmp_path / "model" / "a").read_text() == "first"


def test_a_failed_write_leaves_the_old_file(tmp_path):
    (tmp_path / "a").write_text("old")
    with pytest.raises(OSError, match="No space.*/a'"), atomic(tmp_path / "a") as scratch:
        scratch.write_text("ne")
        raise OSError(28, "No space left on device")
    assert [(path.name, path.read_text()) for path in tmp_path.iterdir()] == [("a", "old")]


def test_choosing_another_component_drops_the_old_settings():
    base = {"vc": "a", "vc_conf": {"x": 1, "y": 2}}
    assert override(base, ["vc_conf.y=[3]"])["vc_conf"] == {"x": 1, "y": [3]}
    assert merge(base, {"vc": "b", "vc_conf": {"z": 1}})["vc_conf"] == {"z": 1}
