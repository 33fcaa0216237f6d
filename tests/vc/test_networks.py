import pytest
import torch
from networks import CONFIGURATIONS, batch_of, configured, model_of

from espnet_shadower.data.errors import InputError
from espnet_shadower.vc.cached_decoder import CachedDecoder

CONFORMER = {"type": "conformer", "layers": 1, "kernel": 15}
SMALL = {"encoder_width": 32, "decoder_width": 32}


def fit(model, batch, steps, rate=3e-3):
    optimiser = torch.optim.Adam(model.parameters(), rate)
    for _ in range(steps):
        optimiser.zero_grad()
        model(**batch)[0].backward()
        optimiser.step()
    return model.eval()


@pytest.mark.parametrize("name", CONFIGURATIONS)
def test_each_configuration_takes_a_step_and_infers_repeatably(name):
    model, batch = configured(name)
    model(**batch)[0].backward()
    assert all(weight.grad.isfinite().all() for weight in model.parameters())
    before = [weight.sum().item() for weight in model.parameters()]
    torch.optim.SGD(model.parameters(), 1e-3).step()
    assert before != [weight.sum().item() for weight in model.parameters()]
    first, second = (model.eval().inference(batch["source"][0]).features for _ in range(2))
    assert first.size(1) == 80 and first.isfinite().all()
    assert torch.equal(first, second)


@pytest.mark.parametrize(
    "vc, settings",
    [
        ("aas_vc", SMALL),
        ("aas_vc", SMALL | {"encoder": CONFORMER, "decoder": CONFORMER, "postnet_layers": 2}),
        ("vtn", {"width": 32, "prenet_dropout": 0.0, "postnet_layers": 2}),
        ("ppg2mel", {"width": 32, "copy_voice": True}),
    ],
)
def test_padding_changes_no_loss(vc, settings, monkeypatch):
    monkeypatch.setenv("SHADOWER_FP32", "1")
    model, batch = model_of(vc, **settings).eval(), batch_of([21], [27])
    padded = batch | {
        name: torch.cat([batch[name], torch.randn_like(batch[name])], 1)
        for name in ("source", "target")
    }
    assert torch.allclose(model(**batch)[0], model(**padded)[0], atol=1e-4)


def test_a_long_hesitation_is_learned_and_produced():
    model = model_of(
        **SMALL,
        input_reduction=1,
        token_reduction=1,
        feature_masking=0,
        tempo_jitter=0,
        phone_weight=0,
    )
    sounds, durations = 3 * torch.eye(12)[:5], torch.tensor([4, 4, 90, 4, 4])
    batch = batch_of([5], [106]) | {
        "source": sounds[None],
        "target": sounds[:, :8].repeat_interleave(durations, 0)[None],
    }
    frames = fit(model, batch, 200).inference(sounds).alignment.sum(0)
    assert frames.sum() == pytest.approx(106, abs=10)
    assert frames.max() > 50


def test_the_shadower_is_chosen_at_inference():
    batch = batch_of([20, 20], [25, 25]) | {"shadower": torch.tensor([[0], [1]])}
    batch["source"][1], batch["target"][0], batch["target"][1] = batch["source"][0], -1, 1
    model = fit(model_of(shadowers=["ann", "bob"], **SMALL), batch, 60)
    ann, bob = (
        model.inference(batch["source"][0], name).features.mean() for name in ("ann", "bob")
    )
    assert ann < -0.5 and bob > 0.5
    with pytest.raises(InputError, match="no shadower eve; the model has ann, bob"):
        model.inference(batch["source"][0], "eve")


def test_the_breakdown_head_learns_its_frames():
    batch = batch_of([40], [50])
    batch["breakdown"] = (torch.arange(40) >= 20).float()[None, :, None]
    model = fit(model_of(**SMALL, breakdown_weight=1.0), batch, 60)
    predicted = model.inference(batch["source"][0]).breakdown
    assert predicted[:16].mean() < 0.2 and predicted[24:].mean() > 0.8


def test_long_runs_of_empty_frames_are_not_spoken():
    model, word = model_of(**SMALL, breakdown_weight=1.0).eval(), torch.randn(10, 12)

    def said(margin, pause):
        ends, between = torch.zeros(margin, 12), torch.zeros(pause, 12)
        return model.inference(torch.cat([ends, word, between, word, ends]))

    long, short = said(200, 400), said(8, 50)
    assert torch.equal(long.features, short.features)
    assert len(said(8, 30).features) < len(short.features)
    assert len(long.breakdown) == 820
    assert torch.equal(long.breakdown[200:210], short.breakdown[8:18])
    assert 0 < len(model.inference(torch.zeros(500, 12)).features) < 10


def test_cached_decoding_equals_espnets_decoder():
    decoder = model_of("vtn", width=32, prenet_width=6).eval().vc.decoder
    memory, inputs = torch.randn(1, 9, 32), torch.randn(1, 7, 6)
    with torch.no_grad():
        expected, _ = decoder(inputs, torch.ones(1, 7, 7).tril().bool(), memory, None)
        cached = CachedDecoder(decoder, memory[0], 7)
        assert torch.allclose(
            torch.stack([cached.step(x)[0] for x in inputs[0]]), expected[0], atol=1e-5
        )


@pytest.mark.parametrize("bias, frames, capped", [(-99, 100, True), (99, 4, False)])
def test_vtn_stops_at_its_token_or_at_the_cap(bias, frames, capped):
    model = model_of("vtn", width=32, max_ratio=2).eval()
    model.vc.stop.bias.data.fill_(bias)
    conversion = model.inference(torch.randn(40, 12))
    assert (len(conversion.features), conversion.capped) == (frames, capped)


@pytest.mark.parametrize("bias", [-99, 99])
def test_a_window_takes_vtn_through_the_whole_source_and_no_further(bias):
    model = model_of("vtn", width=32, window=3, max_ratio=50).eval()
    model.vc.stop.bias.data.fill_(bias)
    conversion = model.inference(torch.randn(80, 12))
    seen = [row.nonzero()[:, 0].tolist() for row in conversion.alignment]
    starts = [row[0] for row in seen]
    assert max(map(len, seen)) == 5 and starts == sorted(starts)
    assert set().union(*seen) == set(range(40))
    assert len(seen) <= 101 and conversion.capped == (bias < 0)
    assert seen.count([38, 39]) <= 3 and len(conversion.features) == 4 * len(seen)


def test_vtn_copies_the_frames_that_it_attends_to():
    model = model_of("vtn", 8, 8, width=32, reduction=2, copy_source=True, window=3).eval()
    for weight in model.vc.output.parameters():
        weight.data.zero_()
    model.vc.copied.data.fill_(1)
    source = torch.randn(40, 8)
    conversion = model.inference(source)
    expected = conversion.alignment @ source.view(20, 16)
    assert torch.allclose(conversion.features, expected.view(-1, 8), atol=1e-5)
    with pytest.raises(InputError, match="copy_source needs the same features on both sides"):
        model_of("vtn", 12, 8, reduction=2, copy_source=True)


def test_an_unknown_component_or_setting_is_named():
    with pytest.raises(InputError, match="no vc named gan; choose from aas_vc, vtn"):
        model_of("gan")
    with pytest.raises(InputError, match="vc_conf: .*'depth'; the settings are encoder_width"):
        model_of(depth=3)
