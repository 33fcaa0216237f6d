"""A practice page in the browser: pick a sentence, record, listen, try again."""

import os
import signal
import tempfile
import warnings
from pathlib import Path

from espnet_shadower.bin.common import add_model, parser_for
from espnet_shadower.data.errors import InputError
from espnet_shadower.data.files import read_text


def main(argv: list[str]) -> None:
    parser = parser_for("serve", __doc__)
    add_model(parser)
    parser.add_argument(
        "--sentences", type=Path, help="a text file of sentences to offer, one a line"
    )
    parser.add_argument(
        "--host", default="127.0.0.1", help="default: 127.0.0.1, this machine alone"
    )
    parser.add_argument("--port", type=int, default=7860)
    args = parser.parse_args(argv)
    lines = read_text(args.sentences).splitlines() if args.sentences else []
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # so that the uploads are removed
    warnings.filterwarnings("ignore", module="gradio")  # about its own use of FastAPI
    with tempfile.TemporaryDirectory(prefix="shadower-") as uploads:
        # Gradio serves what is in its folder, so it gets an empty one of its own.
        os.environ |= {
            "GRADIO_TEMP_DIR": uploads,
            "GRADIO_ANALYTICS_ENABLED": "False",
            "GRADIO_ALLOWED_PATHS": "",
        }

        from espnet_shadower.feedback.practice import SENTENCES, serve
        from espnet_shadower.feedback.shadower import Shadower

        shadower = Shadower.from_pretrained(args.model, args.device, args.threshold)
        shadower.warm_up()
        sentences = [line.strip() for line in lines if line.strip()] or SENTENCES
        try:
            serve(shadower, sentences, args.host, args.port)
        except OSError as error:
            raise InputError(
                f"cannot listen on {args.host}, port {args.port}; choose another --port"
            ) from error
