import pytest
from transformers import AutoConfig, AutoTokenizer

from espnet_shadower.data.errors import InputError
from espnet_shadower.feedback.evidence import CONTEXT_MODEL
from espnet_shadower.frontend.pretrained import load_pretrained


def test_a_tokenizer_is_fetched_when_only_the_configuration_is_cached(tmp_path):
    load_pretrained(AutoConfig, CONTEXT_MODEL, cache_dir=tmp_path)
    tokenizer = load_pretrained(AutoTokenizer, CONTEXT_MODEL, cache_dir=tmp_path)
    assert tokenizer.decode(tokenizer.encode(" river", add_special_tokens=False)) == " river"


def test_a_folder_without_its_vocabulary_is_refused(tmp_path):
    load_pretrained(AutoConfig, CONTEXT_MODEL).save_pretrained(tmp_path)
    with pytest.raises(InputError, match="no vocabulary"):
        load_pretrained(AutoTokenizer, str(tmp_path))
