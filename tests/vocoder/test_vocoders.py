import re

import numpy as np
import onnx
import onnxruntime
import pytest
import torch
from support import JOHN, ROOT, SENTENCE, SHADOWER, run, say, write_set

from espnet_shadower.data.config import MelSettings, override, read_config, write_config
from espnet_shadower.data.errors import InputError
from espnet_shadower.frontend.mel import MelFrontend
from espnet_shadower.frontend.recogniser import load_recogniser
from espnet_shadower.pack import Packer
from espnet_shadower.score.acoustic import analyse, compare
from espnet_shadower.tasks import adapter
from espnet_shadower.vocoder.griffin_lim import GriffinLim
from espnet_shadower.vocoder.parallel_wavegan import ParallelWaveGAN
from espnet_shadower.vocoder.piper import Adapter, PiperVocoder
from espnet_shadower.vocoder.piper_decoder import PiperDecoder, voice_file

MEL = MelFrontend(MelSettings()).extract(torch.from_numpy(say(SENTENCE)))


def test_griffin_lim_keeps_the_words_and_is_repeatable():
    vocoder = GriffinLim(MelSettings())
    assert load_recogniser()(vocoder(MEL)).text == load_recogniser()(say(SENTENCE)).text
    assert np.array_equal(vocoder(MEL), vocoder(MEL))
    assert np.isfinite(vocoder(MEL[:1])).all()


def test_the_piper_vocoder_is_nearer_its_voice_than_griffin_lim():
    vocoder, take = PiperVocoder(MelSettings()), say(SENTENCE)
    assert load_recogniser()(vocoder(MEL)).text == load_recogniser()(take).text
    smoothed = torch.nn.functional.avg_pool1d(MEL, 3, 1, 1, count_include_pad=False)
    ours, rough = (
        compare(analyse(made(smoothed), 60, 500), analyse(take, 60, 500))["mcd"]
        for made in (vocoder, GriffinLim(MelSettings()))
    )
    assert ours < rough
    assert np.array_equal(vocoder(MEL), vocoder(MEL))
    assert np.isfinite(vocoder(MEL[:1])).all()
    with pytest.raises(InputError, match="fmax: 7600 against 8000"):
        PiperVocoder(MelSettings(fmax=8000))


def test_the_piper_decoder_in_windows_equals_onnxruntime(monkeypatch):
    monkeypatch.setenv("SHADOWER_FP32", "1")
    monkeypatch.setattr("espnet_shadower.vocoder.piper_decoder._WINDOW", 32)
    model, latent = onnx.load(voice_file(JOHN)), torch.randn(192, 96)
    decoder = PiperDecoder(model)
    model.graph.value_info.append(onnx.helper.make_tensor_value_info(decoder.input, 1, [None] * 3))
    graph = onnx.utils.Extractor(model).extract_model([decoder.input], ["output"])
    session = onnxruntime.InferenceSession(graph.SerializeToString())
    expected = session.run(None, {decoder.input: latent[None].numpy()})[0].ravel()
    assert np.allclose(decoder(latent)[:-4096], expected[:-4096], atol=1e-4)


def test_the_adapter_learns_the_voices_latent(command, tmp_path):
    command("adapter", "--out", tmp_path / "a.pth", "--sentences", 4, "--steps", 30)
    mel, target = adapter.say(SENTENCE, np.random.default_rng(0))
    network, errors = Adapter(), []
    for _ in range(2):
        output = network(mel[None])[0]
        errors.append((output - target[: len(output)]).abs().mean())
        network.load_state_dict(torch.load(tmp_path / "a.pth"))
    assert errors[1] < 0.85 * errors[0]


def train(folder, name, *changes):
    """Returns the log. One of the two clips lasts 0.2 s."""
    pytest.importorskip("parallel_wavegan")
    clips = {"a": say(SENTENCE), "short": say(SENTENCE)[8000:11200]}
    data = write_set(folder, {id: ("x", {"s1": wave}) for id, wave in clips.items()}) / "s1"
    config = read_config(ROOT / "egs2/TEMPLATE/vc1/conf" / name)
    write_config(
        folder / "pwg.yaml", override(config, ["num_workers=0", "batch_max_steps=4096", *changes])
    )
    return run(
        SHADOWER,
        "vocoder",
        "--train",
        data,
        "--dev",
        data,
        "--vocoder_config",
        folder / "pwg.yaml",
        "--out",
        folder / "out",
    )


def test_parallel_wavegan_learns_resumes_and_checks_its_settings(tmp_path):
    log = train(tmp_path, "parallel_wavegan.yaml", "log_interval_steps=15", "train_max_steps=15")
    assert "number of training files = 2" in log
    log += train(tmp_path, "parallel_wavegan.yaml", "log_interval_steps=15", "train_max_steps=45")
    losses = re.findall(r"Steps: (\d+)\) train/generator_loss = (\d+\.\d+)", log)
    assert [steps for steps, _ in losses] == ["15", "30", "45"]
    assert float(losses[-1][1]) < 0.9 * float(losses[0][1])

    checkpoint = tmp_path / "out" / "generator.pkl"
    wave = ParallelWaveGAN(MelSettings(), checkpoint)(MEL)
    assert len(wave) == 256 * len(MEL)
    packed = Packer(tmp_path / "packed").vocoder(checkpoint).replace("@", str(tmp_path / "packed"))
    assert np.array_equal(ParallelWaveGAN(MelSettings(), packed)(MEL), wave)
    np.save(tmp_path / "out" / "stats.npy", np.load(tmp_path / "out" / "stats.npy") + [[1], [0]])
    assert np.allclose(ParallelWaveGAN(MelSettings(), checkpoint)(MEL + 1), wave, atol=1e-3)
    with pytest.raises(InputError, match="other mel settings: fmax: 7600 against 8000"):
        ParallelWaveGAN(MelSettings(fmax=8000), checkpoint)


def test_the_papers_vocoder_takes_adversarial_steps_and_infers(tmp_path):
    changes = (
        "batch_size=1",
        "train_max_steps=2",
        "log_interval_steps=2",
        "discriminator_train_start_steps=0",
    )
    assert "train/discriminator_loss" in train(tmp_path, "paper/parallel_wavegan.yaml", *changes)
    assert ParallelWaveGAN(MelSettings(), tmp_path / "out" / "generator.pkl")(MEL[:20]).shape == (
        5120,
    )
