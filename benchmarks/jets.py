"""ESPnet's JETS aligner, which the paper's code uses, behind our aligner interface."""

from espnet2.gan_tts.jets.alignments import AlignmentModule, viterbi_decode
from espnet2.gan_tts.jets.loss import ForwardSumLoss
from torch import Tensor

from espnet_shadower.align.aas import AbsAligner, Alignment, length_mask


class JETSAligner(AbsAligner):
    def __init__(self, source_dim: int, target_dim: int) -> None:
        super().__init__()
        self.scores, self.forward_sum = AlignmentModule(source_dim, target_dim), ForwardSumLoss()

    def forward(
        self, source: Tensor, source_lengths: Tensor, target: Tensor, target_lengths: Tensor
    ) -> Alignment:
        padding = ~length_mask(source_lengths, source.size(1))
        log_probs = self.scores(source, target, source_lengths, target_lengths, padding)
        durations, binarisation = viterbi_decode(log_probs, source_lengths, target_lengths)
        loss = self.forward_sum(log_probs, source_lengths, target_lengths) + binarisation
        return Alignment(loss, durations.long())
