import jiwer
import numpy as np
import pytest
import soxr
from support import LINDA, SENTENCE, say, timed

from espnet_shadower.data.errors import InputError
from espnet_shadower.data.text import spoken_words
from espnet_shadower.feedback.shadower import SHIPPED
from espnet_shadower.frontend.recogniser import load_recogniser

PLAIN = " ".join(spoken_words(SENTENCE))


def transcript(result):
    return load_recogniser()(result.audio).text


def marked(result):
    return {word.word: word.label for word in result.words if word.label != "clear"}


def test_the_shipped_model_is_small():
    assert 1e6 < sum(path.stat().st_size for path in SHIPPED.rglob("*")) < 25e6


def test_without_a_script_it_reports_what_it_heard(shadower):
    result = shadower(say(SENTENCE, LINDA))
    assert result.words == [] and not result.guided
    assert result.heard == transcript(result)
    assert jiwer.cer(PLAIN, result.heard) < 0.2


def test_a_clear_reading_is_repeated_clearly_with_its_times(shadower):
    script = "I paid $13.60 for Dr. Lee’s well-known book in 2014."
    wave, times = timed(script, LINDA)
    result = shadower(wave, script)
    assert [word.word for word in result.words] == script.split()
    assert not marked(result)
    assert (result.words[2].start, result.words[2].end) == pytest.approx(
        (times[2][0], times[6][1]), abs=0.1
    )
    assert jiwer.cer(" ".join(spoken_words(script)), transcript(result)) < 0.1
    start, end = result.times[2]
    assert (
        "dollars" in load_recogniser()(result.audio[round(16000 * start) : round(16000 * end)]).text
    )


def test_the_voice_stumbles_on_the_marked_word(shadower):
    result = shadower(say(SENTENCE.replace("walking", "shoopa"), LINDA), SENTENCE)
    assert marked(result)["walking"] == "unclear"
    assert max(result.words, key=lambda word: word.breakdown).word == "walking"
    assert "walking" not in transcript(result) and "river" in transcript(result)


@pytest.mark.parametrize("word, said", [("practice", "shoopa"), ("leads", "roots")])
def test_a_wrong_word_is_marked_however_well_it_is_said(shadower, word, said):
    script = "Regular practice leads to confidence."
    assert marked(shadower(say(script.replace(word, said), LINDA), script)) == {word: "unclear"}


def test_chatter_is_ignored_and_skipped_words_are_omitted(shadower):
    result = shadower(
        say("Okay is it recording. The children were walking this morning. Can I stop", LINDA),
        SENTENCE,
    )
    assert [word.word for word in result.words if word.label == "omitted"] == [
        "along",
        "the",
        "river",
    ]
    assert result.words[0].start > 1 and result.words[4].start is None


def test_arrays_of_any_rate_and_layout_give_the_same_result(shadower):
    wave = say(SENTENCE, LINDA)
    stereo = np.column_stack([soxr.resample(wave, 16000, 44100)] * 2)
    clean, other = (
        shadower(wave, SENTENCE),
        shadower((stereo * 9000).astype(np.int16), SENTENCE, 44100),
    )
    assert [w.breakdown for w in other.words] == pytest.approx(
        [w.breakdown for w in clean.words], abs=0.03
    )
    assert np.array_equal(shadower(wave, SENTENCE).audio, clean.audio)


def test_a_long_reading(shadower):
    result = shadower(np.tile(say(SENTENCE, LINDA), 9), " ".join([SENTENCE] * 9))
    assert len(marked(result)) < 2
    assert result.times[-1][1] == pytest.approx(len(result.audio) / 16000, abs=0.8)


@pytest.mark.parametrize(
    "audio, script, cause",
    [
        (
            lambda: say(SENTENCE),
            "Nobody bought six purple jackets for my uncle.",
            "does not belong",
        ),
        (lambda: say(SENTENCE)[6000:10800], SENTENCE * 2, "too little of it was read"),
        (lambda: np.zeros(16000), SENTENCE, "silent"),
        (lambda: say(SENTENCE), "こんにちは", "no English word"),
        (lambda: np.ones(16000 * 601), SENTENCE, "limit of 600 s"),
        (lambda: np.full(16000, np.nan), None, "finite"),
    ],
)
def test_unusable_input_is_refused(shadower, audio, script, cause):
    with pytest.raises(InputError, match=cause):
        shadower(audio(), script)
