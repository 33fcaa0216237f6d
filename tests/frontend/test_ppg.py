import jiwer
import numpy as np
import pytest
import torch
import transformers
from support import SENTENCE, say

from espnet_shadower.data.errors import InputError
from espnet_shadower.frontend.ppg import PPGFrontend
from espnet_shadower.frontend.recogniser import DEFAULT_RECOGNISER, Recogniser, load_recogniser


def test_features_are_the_stock_models(monkeypatch):
    wave = torch.from_numpy(say(SENTENCE))
    stock = transformers.AutoModelForCTC.from_pretrained(DEFAULT_RECOGNISER).eval()
    with torch.no_grad():
        output = stock(((wave - wave.mean()) / wave.std())[None], output_hidden_states=True)
    expected = torch.cat([output.logits.softmax(-1), output.hidden_states[9]], dim=-1)[0]
    assert torch.cosine_similarity(PPGFrontend().extract(wave), expected).mean() > 0.99
    monkeypatch.setenv("SHADOWER_FP32", "1")
    exact = Recogniser(DEFAULT_RECOGNISER, "cpu")(wave, [9]).layers[0]
    assert torch.allclose(exact, expected[:, 32:], atol=2e-3)


def test_a_padded_batch_gives_each_utterance_its_own_features():
    frontend, wave = PPGFrontend(layer=3), torch.from_numpy(say(SENTENCE))
    features, lengths = frontend(torch.stack([wave, wave]), torch.tensor([len(wave), 9000]))
    assert features.size(2) == frontend.output_size() == 800
    assert torch.equal(features[1, : lengths[1]], frontend.extract(wave[:9000]))
    assert not frontend.state_dict()


def test_a_long_recording_keeps_its_frames_and_words_across_windows():
    wave = np.tile(say(SENTENCE), 6)
    heard, once = load_recogniser()(wave), load_recogniser()(say(SENTENCE))
    assert len(wave) > 16 * 16000
    assert len(heard.emissions.log_probs) == (len(wave) - 80) // 320
    assert jiwer.cer(" ".join([once.text] * 6), heard.text) < 0.03


def test_bad_settings_and_missing_weights_are_errors(tmp_path):
    with pytest.raises(InputError, match="layers 0 to 12, not 13"):
        PPGFrontend(layer=13)
    config = transformers.Wav2Vec2Config(hidden_size=16, num_hidden_layers=1, num_attention_heads=1)
    transformers.Wav2Vec2Model(config).save_pretrained(tmp_path)
    with pytest.raises(InputError, match="no weights for 2 tensors, such as lm_head"):
        PPGFrontend(str(tmp_path))
