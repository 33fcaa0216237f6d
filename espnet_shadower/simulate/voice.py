"""A Piper voice that says given phonemes at given times, repeatably."""

from dataclasses import dataclass
from functools import cache

import numpy as np
import onnx
import onnxruntime
import soxr
import torch
from onnx.utils import Extractor

from espnet_shadower.data.audio import RATE
from espnet_shadower.data.files import read_json
from espnet_shadower.data.lexicon import sentence_ipa
from espnet_shadower.vocoder.piper_decoder import HOP, LATENT, PiperDecoder, voice_file

PEAK = 0.5
_STRETCH = (0.85, 1.6)  # past these a Piper voice stops being clear
_SCALES = (0.3, 1.0, 0.5)  # noise of the sound, length, noise of the timing
_PAUSE_FRAMES = 12


@dataclass
class Word:
    phonemes: str
    pause: bool = False  # whether a pause comes before it
    start: float | None = None  # when it should start; honoured after a pause
    seconds: float | None = None  # how long it should last


class Voice:
    """Piper's graph is cut where it predicts durations, so that they can be replaced.

    Its two noise sources become inputs, so a take depends on its seed and on nothing else.
    """

    def __init__(self, name: str, device: str = "cpu") -> None:
        settings = read_json(voice_file(name, ".onnx.json"))
        self.accent, self.rate = settings["espeak"]["voice"], settings["audio"]["sample_rate"]
        self._ids = {symbol: ids[0] for symbol, ids in settings["phoneme_id_map"].items()}
        model = onnx.load(voice_file(name))
        self.decoder = PiperDecoder(model, device)
        nodes = model.graph.node
        (ceil,) = (node for node in nodes if node.op_type == "Ceil")
        self._timing_noise, self._sound_noise = (
            node.output[0] for node in nodes if node.op_type == "RandomNormalLike"
        )
        self._frames = ceil.output[0]
        encoding = next(n.input[0] for n in nodes if n.name == "/enc_p/proj/Conv")
        self._encoding = encoding
        for tensor in (
            self._timing_noise,
            self._sound_noise,
            self._frames,
            ceil.input[0],
            encoding,
            self.decoder.input,
        ):
            model.graph.value_info.append(
                onnx.helper.make_tensor_value_info(tensor, onnx.TensorProto.FLOAT, [None] * 3)
            )
        extractor = Extractor(model)
        common = ["input", "input_lengths", "scales"]
        self._timer = _session(extractor, [*common, self._timing_noise], [ceil.input[0], encoding])
        self._speaker = _session(
            extractor, [*common, encoding, self._frames, self._sound_noise], [self.decoder.input]
        )

    def phonemes(self, word: str) -> str:
        return sentence_ipa(word, self.accent)

    def say(
        self, words: list[Word], random: np.random.Generator, pace: float = 1, pitch: float = 1
    ) -> tuple[np.ndarray, list[tuple[float, float]]]:
        """One whole take, and the start and end of each word in it.

        `pace` multiplies the words that ask for no length. `pitch` scales the whole spectrum.
        """
        latent, frames, pauses = self.latent(words, random, pace, pitch)
        wave = soxr.resample(self.decoder(latent).numpy(), self.rate * pitch, RATE)
        frame = HOP / (self.rate * pitch)
        times = frames * frame
        gaps = {0: 0} | {index: _quietest(wave, *span * frame) for index, span in pauses.items()}
        inserted = 0
        for index, position in gaps.items():
            wait = max(0, round(((words[index].start or 0) - times[index, 0]) * RATE))
            wave = np.insert(wave, position + inserted, np.zeros(wait))
            times[index:] += wait / RATE
            inserted += wait
        return PEAK * wave / np.abs(wave).max(), [(start, end) for start, end in times.tolist()]

    def latent(
        self, words: list[Word], random: np.random.Generator, pace: float = 1, pitch: float = 1
    ) -> tuple[torch.Tensor, np.ndarray, dict[int, np.ndarray]]:
        """The decoder's input, the first and last frame of each word, and of a pause before one."""
        symbols, spans, pauses = ["^"], [], {}
        for index, word in enumerate(words):
            if index and word.pause:
                pauses[index] = slice(2 * len(symbols), 2 * len(symbols) + 4)
                symbols += [",", " "]
            first = len(symbols)
            symbols += [symbol for symbol in word.phonemes if symbol in self._ids]
            if index + 1 < len(words) and not words[index + 1].pause:
                symbols.append(" ")
            spans.append(slice(2 * first, 2 * len(symbols)))
        ids = [self._ids[s] for symbol in [*symbols, "."] for s in (symbol, "_")] + [self._ids["$"]]
        inputs = {
            "input": np.array([ids]),
            "input_lengths": np.array([len(ids)]),
            "scales": np.array(_SCALES, np.float32),
        }
        noise = random.standard_normal((1, 2, len(ids)), np.float32)
        natural, encoding = self._timer.run(None, inputs | {self._timing_noise: noise})
        frame = HOP / (self.rate * pitch)
        frames = np.ceil(natural[0, 0]) * pitch
        for word, span in zip(words, spans, strict=True):
            wanted = word.seconds / (frames[span].sum() * frame) if word.seconds else pace
            frames[span] *= np.clip(wanted, *_STRETCH)
        for span in pauses.values():
            frames[span] *= min(1, _PAUSE_FRAMES / frames[span].sum())
        edges = np.round(np.concatenate([[0], np.cumsum(np.maximum(frames, 1))]))
        (latent,) = self._speaker.run(None, inputs | {
            self._encoding: encoding,
            self._frames: np.diff(edges)[None, None].astype(np.float32),
            self._sound_noise: random.standard_normal((1, LATENT, int(edges[-1])), np.float32),
        })  # fmt: skip
        return (
            torch.from_numpy(latent[0]),
            np.array([edges[[span.start, span.stop]] for span in spans]),
            {index: edges[[span.start, span.stop]] for index, span in pauses.items()},
        )


@cache
def load_voice(name: str, device: str = "cpu") -> Voice:
    return Voice(name, device)


def _session(
    extractor: Extractor, inputs: list[str], outputs: list[str]
) -> onnxruntime.InferenceSession:
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1  # jobs run side by side
    options.log_severity_level = 3
    graph = extractor.extract_model(inputs, outputs).SerializeToString()
    return onnxruntime.InferenceSession(graph, options, providers=["CPUExecutionProvider"])


def _quietest(wave: np.ndarray, start: float, end: float) -> int:
    first = round(start * RATE)
    loudness = np.convolve(np.abs(wave[first : round(end * RATE)]), np.ones(160), "valid")
    return first + 80 + int(loudness.argmin())
