"""Stage 3 of a finished demo recipe against what was planted, and on two clean takes."""

import argparse
from pathlib import Path

import numpy as np
from sklearn.metrics import roc_auc_score

from espnet_shadower.corpus.annotation import annotate
from espnet_shadower.data.files import read_jsonl
from espnet_shadower.data.kaldi import read_roles
from espnet_shadower.frontend.recogniser import hear_speech, load_recogniser
from espnet_shadower.simulate.shadower import ReadWord, shadow

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("recipe", type=Path)
recipe = parser.parse_args().recipe
planted = {row["id"]: row["words"] for row in read_jsonl(recipe / "data/eval/planted.jsonl")}
records = read_jsonl(recipe / "exp/annotation/eval/words.jsonl")
pairs = [
    pair
    for record in records
    if record["status"] == "ok"
    for pair in zip(record["words"], planted[record["id"]], strict=True)
]
auc = roc_auc_score(
    [true["breakdown"] for _, true in pairs], [word["breakdown"] for word, _ in pairs]
)
print(
    f"{sum(r['status'] == 'ok' for r in records)} of {len(records)} used, {len(pairs)} "
    f"words, AUC {auc:.3f}"
)
near = np.array(
    [
        [
            word[edge] is not None and abs(word[edge] - time) <= 0.08
            for edge, time in zip(("start", "end"), true["l2r"], strict=True)
        ]
        for word, true in pairs
    ]
)
print(
    f"within 80 ms: {near.mean():.1%} of word boundaries; both of {near.all(1).mean():.1%} of words"
)

labels = []
for seed, (id, roles) in enumerate(
    list(read_roles(recipe / "data/eval", ["l2r", "ss"]).items())[::2]
):
    waves = {role: utterance.read() for role, utterance in roles.items()}
    reading = [ReadWord(word["word"], word["l2r"], False) for word in planted[id]]
    waves["s1"], _ = shadow(reading, 0, np.random.default_rng(seed), with_script=False)
    heard = {role: hear_speech(load_recogniser(), wave, (6, 9)) for role, wave in waves.items()}
    result = annotate(roles["ss"].text, waves, heard, 0.5, words_only=True)
    labels += [word.label == "unclear" for word in result.words]
print(f"flagged between two clean takes: {np.mean(labels):.1%} of {len(labels)} words")
