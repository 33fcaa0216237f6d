import numpy as np
from support import LINDA, SENTENCE, say, timed

from espnet_shadower.align.ctc import Emissions, align_words, belongs
from espnet_shadower.data.text import spoken_words
from espnet_shadower.frontend.recogniser import hear_speech, load_recogniser

WORDS = spoken_words(SENTENCE)


def align(wave, words=WORDS):
    return align_words(hear_speech(load_recogniser(), wave).emissions, words, wave)


def test_word_times():
    wave, times = timed(SENTENCE, LINDA)
    assert np.abs(np.array([(s.start, s.end) for s in align(wave)]) - times).mean() < 0.05


def test_skipped_words_are_marked_and_the_rest_aligned():
    spans = align(say("The children were walking this morning."))
    assert [word for word, span in zip(WORDS, spans, strict=True) if not span] == [
        "along",
        "the",
        "river",
    ]
    assert belongs(WORDS, spans)


def test_chatter_and_repeats_are_left_unassigned():
    wave, times = timed(
        "Okay is it recording now the children children were walking along the river this "
        "morning so can I stop"
    )
    spans = align(wave)
    assert abs(spans[0].start - times[5][0]) < 0.1
    assert abs(spans[-1].end - times[-5][1]) < 0.1
    assert spans[1].end - spans[1].start < 1.4 * (times[6][1] - times[6][0])


def test_another_script_or_a_scrap_of_sound_does_not_belong():
    other = spoken_words("Nobody bought six purple jackets for my uncle.")
    assert not belongs(other, align(say(SENTENCE), other))
    assert not belongs(WORDS * 2, align(say(SENTENCE)[6000:10800], WORDS * 2))


def test_a_long_script_is_followed_across_a_skipped_passage():
    random, alphabet = np.random.default_rng(0), ["", " ", *"abcdefghijklmnopqrst"]
    words = ["".join(random.choice(alphabet[2:], 5)) for _ in range(1500)]
    labels = [x for c in " ".join(words[:700] + words[740:]) for x in (alphabet.index(c), 0)]
    log_probs = np.where(np.eye(len(alphabet))[labels], 0.0, -12)
    spans = align_words(Emissions(log_probs, alphabet, 0, 0.02), words, np.zeros(320 * len(labels)))
    assert [index for index, span in enumerate(spans) if not span] == list(range(700, 740))
