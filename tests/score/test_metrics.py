import numpy as np
import pytest
from support import LINDA, SENTENCE, say

from espnet_shadower.score.acoustic import analyse, compare
from espnet_shadower.score.content import agreement, departures, error_rates
from espnet_shadower.score.statistics import interval, paired_p, pooled


def records(ratios):
    return [{"id": index, "ratios": {"wer": ratio}} for index, ratio in enumerate(ratios)]


def test_rates_are_pooled_and_an_empty_reference_counts_insertions():
    pairs = [("a b c d", "a x c"), ("", "e f"), ("", "")]
    assert pooled(records(error_rates(*pair)["wer"] for pair in pairs)) == {"wer": 100.0}
    assert error_rates("", "ab")["cer"] == (200, 0)
    assert pooled(records([(100, 0)])) == {"wer": None}


def test_departures_are_the_script_words_replaced_or_dropped():
    found, true = departures("a b c d e", "so a x c e"), departures("a b c d e", "a y c d e")
    assert found == {1, 3}
    assert agreement(found, true) == {"precision": (1, 2), "recall": (1, 1), "f1": (2, 3)}


def test_the_paired_test_sees_a_small_steady_gap_that_the_intervals_hide():
    errors = np.random.default_rng(0).normal(30, 10, 100)
    first, second = (records((error + gap, 1) for error in errors) for gap in (0, 0.5))
    low, high = interval(first, "wer")
    assert high - low == pytest.approx(2 * 1.96 * errors.std() / 10, rel=0.1)
    assert paired_p(first, second[::-1], "wer") < 0.01
    assert paired_p(first, first, "wer") == 1


def test_acoustic_metrics_match_s3prl_vc():
    peer = pytest.importorskip("s3prl_vc.evaluate.dtw_based")
    x, y = say(SENTENCE), say(SENTENCE, LINDA, pace=1.2)
    ours = compare(analyse(x, 60, 500), analyse(y, 60, 500))
    expected = peer.calculate_mcd_f0(x, y, 16000, 60, 500)
    assert [ours[name] for name in ("mcd", "f0_rmse", "f0_corr", "durr")] == pytest.approx(
        expected, rel=0.02
    )


def test_only_the_papers_mcd_counts_gain_and_silence_has_none():
    wave = say(SENTENCE)
    halved = compare(analyse(wave / 2, 60, 500), analyse(wave, 60, 500))
    assert halved["mcd"] == pytest.approx(4.2, abs=0.15)
    assert halved["mcd_standard"] < 0.01
    assert compare(analyse(0 * wave, 60, 500), analyse(wave, 60, 500)) == {}
