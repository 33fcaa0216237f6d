"""Stage 2's PPG beside float32 wav2vec2-base through transformers, on one thread.

For AVX2 alone, set ONEDNN_MAX_CPU_ISA=AVX2 MKL_ENABLE_INSTRUCTIONS=AVX2 ATEN_CPU_CAPABILITY=avx2.
"""

import argparse
import time
from pathlib import Path

import torch
from transformers import AutoModelForCTC

from espnet_shadower.data.audio import RATE, read_audio, trim
from espnet_shadower.frontend.ppg import PPGFrontend
from espnet_shadower.frontend.recogniser import DEFAULT_RECOGNISER
from espnet_shadower.simulate.speechocean import read_corpus

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("speechocean762", type=Path)
readings = read_corpus(parser.parse_args().speechocean762)[7::100]
torch.set_num_threads(1)
torch.set_grad_enabled(False)
model, frontend = AutoModelForCTC.from_pretrained(DEFAULT_RECOGNISER), PPGFrontend()
# Both hear the same samples, so stage 2's trimming of quiet ends counts for neither.
short = [torch.from_numpy(trim(read_audio(reading.audio))[0]) for reading in readings]
for name, waves in (
    ("warm-up", short[:1]),
    ("sentences", short[1:15]),
    ("long", [torch.cat(short[15:])]),
):
    theirs = ours = same = frames = 0.0
    for wave in waves:
        start = time.process_time()
        expected = model(
            ((wave - wave.mean()) / wave.std())[None], output_hidden_states=True
        ).logits[0]
        middle = time.process_time()
        found = frontend.extract(wave)[:, : expected.size(1)]
        theirs, ours = theirs + middle - start, ours + time.process_time() - middle
        same, frames = (
            same + int((found.argmax(1) == expected.argmax(1)).sum()),
            frames + len(found),
        )
    print(
        f"{name}, {sum(map(len, waves)) / RATE:.0f} s: peer {theirs:.2f} s, ours {ours:.2f} s, "
        f"{theirs / ours:.2f}x, {same / frames:.1%} of frame labels the same"
    )
