"""ESPnet's trainer, with checkpoints that survive a kill and plots of the model's alignment."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any

import torch
from espnet2.torch_utils.device_funcs import to_device
from espnet2.train.trainer import Trainer

from espnet_shadower.align.plot import alignment_figure, save_figure
from espnet_shadower.data.weights import save_whole, saving_whole


class VCTrainer(Trainer):
    @classmethod
    def run(cls, **arguments: Any) -> None:
        with saving_whole():
            super().run(**arguments)

    @staticmethod
    def resume(checkpoint: Path, model: torch.nn.Module, reporter: Any, **arguments: Any) -> None:
        Trainer.resume(checkpoint, model, reporter, **arguments)
        # The epoch's own weights are saved after the checkpoint, and a kill can fall in between.
        weights = checkpoint.with_name(f"{reporter.get_epoch()}epoch.pth")
        if not weights.exists():
            save_whole(model.state_dict(), weights)

    @classmethod
    @torch.no_grad()
    def plot_attention(
        cls,
        model: Any,
        output_dir: Path,
        summary_writer: Any,
        iterator: Iterable[tuple[list[str], dict[str, torch.Tensor]]],
        reporter: Any,
        options: Any,
    ) -> None:
        model.eval()
        for ids, batch in iterator:  # one utterance a batch
            weights = model.losses(**to_device(batch, "cuda" if options.ngpu else "cpu")).alignment
            if weights is not None:
                weights = weights[0].float().cpu().numpy()
                figure = alignment_figure(weights[weights.any(1)][:, weights.any(0)], ids[0])
                save_figure(figure, output_dir / ids[0] / f"{reporter.get_epoch()}ep.png")
                if summary_writer is not None:
                    summary_writer.add_figure(f"alignment/{ids[0]}", figure, reporter.get_epoch())
            reporter.next()
