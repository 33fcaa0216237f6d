"""Frontends whose published weights are not fetched in tests: small checkpoints stand in."""

import sys
from argparse import Namespace

import pytest
import torch
import transformers
import yaml
from support import SENTENCE, say

from espnet_shadower.data.errors import InputError
from espnet_shadower.registry import build_frontend

WAVE = torch.from_numpy(say(SENTENCE))


def s3prl(upstream, checkpoint):
    settings = {"upstream": upstream, "checkpoint": str(checkpoint), "layer": 1}
    return build_frontend({"frontend": "s3prl", "frontend_conf": settings})


def test_hubert_through_s3prl_and_a_checkpoint_of_another_kind(tmp_path):
    pytest.importorskip("s3prl")
    size = {
        "hidden_size": 32,
        "num_hidden_layers": 2,
        "num_attention_heads": 2,
        "conv_dim": [16] * 7,
    }
    hubert = transformers.HubertModel(transformers.HubertConfig(**size)).eval()
    other = transformers.Wav2Vec2ForCTC(transformers.Wav2Vec2Config(**size))
    for name, model in ("hubert", hubert), ("other", other):
        model.save_pretrained(tmp_path / name)
        transformers.Wav2Vec2FeatureExtractor(do_normalize=False).save_pretrained(tmp_path / name)
    expected = hubert(WAVE[None], output_hidden_states=True).hidden_states[1][0]
    features = s3prl("hf_hubert_custom", tmp_path / "hubert").extract(WAVE)
    assert torch.allclose(features[: len(expected)], expected, atol=1e-4)
    with pytest.raises(InputError, match="has no weights for"):
        s3prl("hf_hubert_custom", tmp_path / "other")


def test_wavlm_through_s3prl(tmp_path):
    wavlm = pytest.importorskip("s3prl.upstream.wavlm.WavLM")
    size = {"encoder_layers": 2, "encoder_embed_dim": 48, "encoder_ffn_embed_dim": 64}
    weights = wavlm.WavLM(wavlm.WavLMConfig(size)).state_dict()
    torch.save({"cfg": size, "model": weights}, tmp_path / "wavlm.pt")
    first, second = (s3prl("wavlm_local", tmp_path / "wavlm.pt").extract(WAVE) for _ in range(2))
    assert first.shape == (-(-len(WAVE) // 320), 48)
    assert torch.equal(first, second)


def test_the_papers_bottleneck_ppg(tmp_path):
    sxliu = pytest.importorskip("s3prl_vc.upstream.ppg_sxliu.model")
    config = {
        "normalize_conf": {"norm_means": True, "norm_vars": True},
        "frontend_conf": {"fs": 16000, "hop_length": 160},
        "encoder_conf": {
            "attention_dim": 144,
            "attention_heads": 4,
            "linear_units": 576,
            "num_blocks": 2,
            "no_subsample": True,
        },
    }
    (tmp_path / "config.yaml").write_text(yaml.safe_dump(config))
    weights = sxliu.build_model(Namespace(**config)).state_dict()
    settings = {"config": str(tmp_path / "config.yaml"), "checkpoint": str(tmp_path / "model.pth")}

    def extract(weights):
        torch.save(weights, tmp_path / "model.pth")
        return build_frontend({"frontend": "ppg_sxliu", "frontend_conf": settings}).extract(WAVE)

    features = extract(weights | {"decoder.weight": torch.ones(1)})
    assert features.shape == (len(WAVE) // 160 + 1, 144)
    assert torch.equal(features, extract(weights))
    with pytest.raises(InputError, match="does not fit"):
        extract(dict(list(weights.items())[:-1]))


def test_a_missing_package_says_how_to_get_it(monkeypatch):
    monkeypatch.setitem(sys.modules, "s3prl.nn", None)
    with pytest.raises(InputError, match="needs espnet-s3prl.*make -C tools extras"):
        s3prl("hubert", "x")
