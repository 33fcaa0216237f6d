"""Duration predictors. Neither caps a duration, so a hesitation can last as long as it does."""

import torch
from torch import Tensor, nn

from espnet_shadower.vc.blocks import ConvNeXt, masked_mean


class MeanDurations(nn.Module):
    """Poisson regression. A loss on log durations would make every utterance too short."""

    def __init__(self, dim: int, width: int = 96) -> None:
        super().__init__()
        self.project = nn.Linear(dim, width)
        self.stack = ConvNeXt(width, 2, 2 * width, 5, 0.1)
        self.output = nn.Linear(width, 1)

    def _log_mean(self, tokens: Tensor, mask: Tensor) -> Tensor:
        return self.output(self.stack(self.project(tokens.detach()), mask))[..., 0].float()

    def forward(self, tokens: Tensor, mask: Tensor, durations: Tensor) -> Tensor:
        log_mean, frames = self._log_mean(tokens, mask), durations.float()
        deviance = log_mean.exp() - frames + torch.xlogy(frames, frames) - frames * log_mean
        return 0.2 * masked_mean(deviance, mask)

    def predict(self, tokens: Tensor, mask: Tensor) -> Tensor:
        return self._log_mean(tokens, mask).exp()


class StochasticDurations(nn.Module):
    """VITS's flow, from ESPnet. It models one frame more than there is, so that none is zero."""

    def __init__(self, dim: int, width: int = 384, noise_scale: float = 0.8) -> None:
        from espnet2.gan_tts.vits.duration_predictor import StochasticDurationPredictor

        super().__init__()
        self.noise_scale = noise_scale
        self.flow = StochasticDurationPredictor(width)
        self.flow.pre = nn.Conv1d(dim, width, 1)  # lets the tokens be wider than the flow

    def forward(self, tokens: Tensor, mask: Tensor, durations: Tensor) -> Tensor:
        weight = mask[:, None].float()
        with torch.autocast(tokens.device.type, enabled=False):
            nll = self.flow(tokens.float().mT, weight, (durations[:, None] + 1) * weight)
        return nll.sum() / mask.sum()

    def predict(self, tokens: Tensor, mask: Tensor) -> Tensor:
        with torch.autocast(tokens.device.type, enabled=False):
            log_frames = self.flow(
                tokens.float().mT, mask[:, None].float(), inverse=True, noise_scale=self.noise_scale
            )
        return log_frames[:, 0].exp().ceil() - 1
