import io
import shutil
import zipfile
from pathlib import Path

import numpy as np
import pytest
import torch
from espnet_model_zoo.downloader import ModelDownloader
from support import SENTENCE, say

from espnet_shadower import Shadower
from espnet_shadower.data.errors import InputError

FORMAT_1 = Path(__file__).with_name("format_1.zip")


def changed(path, name, content):
    with zipfile.ZipFile(FORMAT_1) as old, zipfile.ZipFile(path, "w") as new:
        for member in {*old.namelist(), name}:
            new.writestr(member, content if member == name else old.read(member))
    return path


def saved(value):
    torch.save(value, buffer := io.BytesIO())
    return buffer.getvalue()


def test_the_zip_stands_alone_and_gives_the_same_audio(recipe, finished_recipe, tmp_path):
    expected = Shadower.from_pretrained(recipe / "exp/aas_vc_l2r_s1")(say(SENTENCE)).audio
    packed = shutil.copy(recipe / "exp/aas_vc_l2r_s1/packed/aas_vc_l2r_s1.zip", tmp_path)
    shutil.rmtree(recipe)
    result = Shadower.from_pretrained(packed)(say(SENTENCE), SENTENCE)
    assert np.array_equal(result.audio, expected)
    assert not result.guided and len(result.words) == 9
    with zipfile.ZipFile(packed) as archive:
        assert not any(
            bytes(finished_recipe.parent) in archive.read(name) for name in archive.namelist()
        )
    with pytest.warns(UserWarning, match="local model"):
        files = ModelDownloader(tmp_path / "zoo").download_and_unpack(packed)
    assert np.array_equal(
        Shadower.from_pretrained(Path(files["system"]).parent)(say(SENTENCE)).audio, expected
    )


def test_a_model_of_format_1_still_computes_what_it_did():
    model = Shadower.from_pretrained(FORMAT_1).system.networks[0].model
    mel = model.inference(torch.linspace(-1, 1, 12 * 800).sin().view(12, 800)).features
    assert np.allclose(mel, np.load(FORMAT_1.with_suffix(".npy")), atol=1e-3)


def test_a_model_zoo_name_is_downloaded(monkeypatch):
    monkeypatch.setattr(
        ModelDownloader, "download", lambda self, name: {"lab/shadower": str(FORMAT_1)}[name]
    )
    assert Shadower.from_pretrained("lab/shadower").system.config["format"] == 1
    with pytest.raises(InputError, match="lab/other: no such file or folder, nor a model"):
        Shadower.from_pretrained("lab/other")


def test_bad_models_get_clear_errors_and_run_nothing(tmp_path):
    class Code:
        def __reduce__(self):
            return Path.touch, (tmp_path / "ran",)

    weights = "network0/valid.loss.ave.pth"
    for name, content, message in [
        ("system.yaml", "format: 2", "has format 2.*upgrade"),
        (weights, saved({"vc.embed.weight": torch.ones(1)}), "does not fit"),
        (weights, saved(Code()), "not a file of plain weights"),
        ("network0/config.yaml", "a: !!python/name:os.getcwd", "not valid YAML"),
        ("../../outside", "", "points outside"),
    ]:
        with pytest.raises(InputError, match=message):
            Shadower.from_pretrained(changed(tmp_path / "model.zip", name, content))
    (tmp_path / "model.zip").write_bytes(FORMAT_1.read_bytes()[:5000])
    with pytest.raises(InputError, match="a damaged zip"):
        Shadower.from_pretrained(tmp_path / "model.zip")
    assert sorted(path.name for path in tmp_path.iterdir()) == ["cache", "model.zip"]
