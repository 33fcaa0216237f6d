"""The practice page. A visitor's tries live in that visitor's session, and in no file."""

import base64
from collections.abc import Sequence
from pathlib import Path

import gradio as gr
import numpy as np

from espnet_shadower.data.audio import encode_audio, read_audio, require_sound
from espnet_shadower.data.errors import InputError
from espnet_shadower.feedback.page import Card, render_cards, render_head
from espnet_shadower.feedback.shadower import Shadower

MAX_UPLOAD, MAX_SECONDS = "25mb", 120
SENTENCES = (
    "Regular practice leads to confidence.",
    "I was walking to work when it started to rain.",
    "Could you tell me the way to the library?",
    "She thinks that three of these are very good.",
    "We arrived early and played by the river.",
)
_KEPT_TRIES = 6
_KEPT_SECONDS = 600  # how long an upload stays on disk


def _data_uri(wave: np.ndarray) -> str:
    return "data:audio/wav;base64," + base64.b64encode(encode_audio(wave, "wav")).decode()


def build(shadower: Shadower, sentences: Sequence[str]) -> gr.Blocks:
    def listen(
        upload: str | None, script: str, tries: list[tuple[int, Card]]
    ) -> tuple[str, list, None]:
        number = tries[0][0] + 1 if tries else 1
        try:
            if not upload:
                raise InputError("record or upload something first")
            wave = require_sound(read_audio(Path(upload), limit=MAX_SECONDS), upload)
            result = shadower(wave, script)
        except InputError as error:
            failed = Card("Try again", error=str(error).replace(f"{upload}: ", ""))
            return render_cards([failed, *(card for _, card in tries)]), tries, None
        card = Card.of(
            f"Try {number}", result, _data_uri(result.recording), _data_uri(result.audio)
        )
        tries = [(number, card), *tries][:_KEPT_TRIES]
        return render_cards([card for _, card in tries]), tries, None

    with gr.Blocks(
        title="Practise", analytics_enabled=False, delete_cache=(60, _KEPT_SECONDS)
    ) as page:
        gr.Markdown(
            "# Practise\nRead the sentence aloud. A virtual listener repeats it, and marks "
            "what was hard to catch."
        )
        picked = gr.Dropdown(list(sentences), label="Pick a sentence")
        script = gr.Textbox(
            sentences[0],
            label="Or type your own",
            info="Leave it empty to hear only what the listener catches.",
        )
        recording = gr.Audio(
            sources=["microphone", "upload"], type="filepath", label="Your reading", buttons=[]
        )
        button = gr.Button("Listen", variant="primary", interactive=False)
        results, tries = gr.HTML(), gr.State([])
        # The player appears before the upload has ended, so the button waits for the file itself.
        recording.change(
            lambda upload: gr.Button(interactive=bool(upload)),
            recording,
            button,
            api_visibility="private",
        )
        picked.input(lambda sentence: sentence, picked, script, api_visibility="private")
        button.click(
            listen, [recording, script, tries], [results, tries, recording], api_name="listen"
        )
    return page


def serve(shadower: Shadower, sentences: Sequence[str], host: str, port: int) -> None:
    # System fonts, because the default theme fetches its own from the internet.
    theme = gr.themes.Default(font=["system-ui", "sans-serif"], font_mono=["monospace"])
    page = build(shadower, sentences).queue(max_size=64)
    page.launch(
        server_name=host,
        server_port=port,
        share=False,
        max_file_size=MAX_UPLOAD,
        theme=theme,
        head=render_head(),
        footer_links=[],
        allowed_paths=[],
        ssr_mode=False,
        enable_monitoring=False,
        quiet=True,
        prevent_thread_lock=True,
    )
    print(f"Open {page.local_url} in a browser. Ctrl+C stops it.", flush=True)
    page.block_thread()
