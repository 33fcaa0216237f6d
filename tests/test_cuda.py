"""The networks on a GPU, beside the same weights on the CPU."""

import pytest
import torch
from networks import CONFIGURATIONS, configured

pytestmark = pytest.mark.skipif(not torch.cuda.is_available(), reason="needs a CUDA device")


def on_gpu(batch):
    return {name: value.cuda() for name, value in batch.items()}


@pytest.mark.parametrize("name", CONFIGURATIONS)
def test_each_configuration_learns_and_infers_repeatably(name):
    model, batch = configured(name)
    model, batch = model.cuda(), on_gpu(batch)
    optimiser, losses = torch.optim.Adam(model.parameters(), 1e-4), []
    for _ in range(20):
        optimiser.zero_grad()
        loss = model(**batch)[0]
        loss.backward()
        optimiser.step()
        losses.append(loss.item())
    assert sum(losses[-5:]) < sum(losses[:5])
    first, second = (model.eval().inference(batch["source"][0]).features for _ in range(2))
    assert first.size(1) == 80 and torch.equal(first, second)


def test_the_loss_and_the_aligners_gradient_are_the_cpus(monkeypatch):
    monkeypatch.setenv("SHADOWER_FP32", "1")
    monkeypatch.setattr(torch.backends.cudnn, "allow_tf32", False)
    model, batch = configured("aas_vc_dtw")
    results = []
    for device, data in ("cpu", batch), ("cuda", on_gpu(batch)):
        loss = model.eval().to(device)(**data)[0]
        gradients = torch.autograd.grad(loss, list(model.vc.aligner.parameters()))
        results.append(torch.cat([x.flatten() for x in (loss, *gradients)]).cpu())
    torch.testing.assert_close(*results, atol=1e-4, rtol=1e-3)
