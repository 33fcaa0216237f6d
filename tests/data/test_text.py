import pytest
from hypothesis import given
from hypothesis import strategies as st

from espnet_shadower.data.ids import safe_ids
from espnet_shadower.data.lexicon import pronounce, syllables
from espnet_shadower.data.text import sentences, spoken_words, tokenize


def test_tokens_stay_as_written_and_are_spoken_in_full():
    script = "I paid $13.60 for Dr. Lee’s well-known café book — in 2014."
    assert [(t.written, " ".join(t.spoken)) for t in tokenize(script)] == [
        ("I", "i"),
        ("paid", "paid"),
        ("$13.60", "thirteen dollars and sixty cents"),
        ("for", "for"),
        ("Dr.", "doctor"),
        ("Lee’s", "lee's"),
        ("well-known", "well known"),
        ("café", "cafe"),
        ("book", "book"),
        ("in", "in"),
        ("2014.", "twenty fourteen"),
    ]


@pytest.mark.parametrize(
    "written, spoken",
    [
        ("the 21st of May", "the twenty first of may"),
        ("1,200 people, 3.5%", "one thousand two hundred people three point five percent"),
        ("at 7:05pm or 8:00", "at seven oh five p m or eight o'clock"),
        ("the 1990s", "the nineteen nineties"),
        ("$5 million, £1", "five million dollars one pound"),
        ("St. Paul on Main St.", "saint paul on main street"),
        ("salt & pepper", "salt and pepper"),
        ("１２\u3000ｃａｔｓ\u00a0ran 5km", "twelve cats ran five kilometers"),
        ("'Tis 'quoted', 007", "tis quoted zero zero seven"),
        ("pages 10-12, 3/4 done", "pages ten to twelve three quarters done"),
    ],
)
def test_spoken_forms(written, spoken):
    assert " ".join(spoken_words(written)) == spoken


@given(st.text() | st.text("0123456789$.,:/-' stkm%"))
def test_any_text_gives_one_token_an_item_and_plain_words(script):
    tokens = tokenize(script)
    assert [t.written for t in tokens] == [i for i in script.split() if any(c.isalnum() for c in i)]
    assert all(word.isascii() and word.replace("'", "").isalpha() for word in spoken_words(script))


def test_sentences_do_not_end_at_titles_initials_or_quoted_questions():
    script = 'Dr. J. Lee paid $1.50. "Why?" she asked. So did I. The U.S. Army left! Done'
    tokens = tokenize(script)
    assert [tokens[part.start].written for part in sentences(tokens)] == [
        "Dr.",
        '"Why?"',
        "So",
        "The",
        "Done",
    ]


def test_words_outside_the_dictionary_get_real_phonemes():
    assert pronounce("blorping") == ["B", "L", "AO", "R", "P", "IH", "NG"]


def test_syllables_take_the_longest_legal_onset():
    for word, expected in {"extra": ["EH K", "S T R AH"], "singer": ["S IH NG", "ER"]}.items():
        phones = pronounce(word)
        assert [" ".join(phones[s.start : s.stop]) for s in syllables(phones)] == expected


@given(st.sets(st.text() | st.text("a _/.-"), max_size=8))
def test_ids_are_distinct_and_safe(names):
    ids = safe_ids(names).values()
    assert len(set(ids)) == len(names)
    assert all(id.split() == [id] and "/" not in id and id[0] not in "-." for id in ids)
