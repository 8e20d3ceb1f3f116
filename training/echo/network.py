"""The suppressor's network in torch: how it is fitted, and written out for the daemon."""

import math
from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from heedful.audio._native import BANDS, FEATURES, PLAYED, RESIDUE
from training.echo.examples import CHUNK, FIRST, GAINS, VOICED, WEIGHT, Examples

_INPUTS, _MEMORY, _OUTPUTS = 80, 80, 48  # as in native/echo/network.h
_BATCH = 32
_LEARNING_RATE = 5e-3
# Users speak far less often than in the scenes, so the odds of a voice are lowered by this many nats.
_CAUTION = 2.5
State = tuple[Tensor, Tensor]


class Network(nn.Module):
    def __init__(self, sample: Tensor) -> None:
        super().__init__()
        self.mean, self.scale = sample.mean(0), 1 / sample.std(0).clamp(min=0.3)
        self.enter = nn.Linear(FEATURES, _INPUTS)
        self.memory = nn.LSTM(_INPUTS, _MEMORY, batch_first=True)
        self.mix = nn.Linear(_INPUTS + _MEMORY, _OUTPUTS)
        self.leave = nn.Linear(_OUTPUTS, BANDS + 1)
        with torch.no_grad():  # start with memories of many lengths
            self.memory.get_parameter("bias_ih_l0")[_MEMORY : 2 * _MEMORY] = torch.linspace(0, 3, _MEMORY)

    def forward(self, features: Tensor, state: State | None) -> tuple[Tensor, State]:
        inputs = self.enter((features - self.mean) * self.scale).relu()
        recalled, new_state = self.memory(inputs, state)
        return self.leave(self.mix(torch.cat([inputs, recalled], -1)).relu()), new_state

    def save(self, path: Path) -> None:
        own = {name: value.detach() for name, value in self.named_parameters()}
        enter = own["enter.weight"] * self.scale
        arrays = {
            "enter": enter,
            "enter_bias": own["enter.bias"] - enter @ self.mean,
            "gates": torch.cat([own["memory.weight_ih_l0"], own["memory.weight_hh_l0"]], 1),
            "gates_bias": own["memory.bias_ih_l0"] + own["memory.bias_hh_l0"],
            "mix": own["mix.weight"],
            "mix_bias": own["mix.bias"],
            "leave": own["leave.weight"],
            "leave_bias": own["leave.bias"] - _CAUTION * (torch.arange(BANDS + 1) == BANDS),
        }
        np.savez_compressed(path, allow_pickle=False, **{k: v.half().numpy() for k, v in arrays.items()})


def fit(examples: Examples, steps: int) -> Network:
    """Each row of a batch walks through scene after scene, keeping its memory from chunk to chunk."""
    torch.manual_seed(0)
    torch.set_num_threads(1)
    torch.set_flush_denormal(True)
    chunks = torch.from_numpy(examples).reshape(-1, CHUNK, examples.shape[1])
    begins = chunks[:, 0, FIRST] > 0
    beginnings = begins.nonzero()[:, 0]
    network = Network(torch.from_numpy(examples[::37, :FEATURES]).float())
    optimiser = torch.optim.AdamW(network.parameters(), betas=(0.9, 0.98), weight_decay=0.08)
    places = torch.zeros(_BATCH, dtype=torch.long)
    offsets = torch.zeros(_BATCH, 1, FEATURES)
    state = torch.zeros(1, _BATCH, _MEMORY), torch.zeros(1, _BATCH, _MEMORY)
    jitter = torch.randn(16 * _BATCH, CHUNK, FEATURES) * (0.15 / network.scale)
    average = 0.0
    for step in range(steps):
        fresh = begins[places]
        places = torch.where(fresh, beginnings[torch.randint(len(beginnings), (_BATCH,))], places)
        offsets[fresh] = _level_offsets()[fresh]
        # Some rows keep a stale memory, as the daemon does between replies.
        keep = (~fresh | (torch.rand(_BATCH) < 0.25))[None, :, None]
        batch = chunks[places].float()
        features = batch[..., :FEATURES] + offsets + jitter[torch.randint(len(jitter), (_BATCH,))]
        logits, state = network(features, (state[0].detach() * keep, state[1].detach() * keep))
        loss = _loss(logits, batch)
        optimiser.param_groups[0]["lr"] = _LEARNING_RATE * min((step + 1) / 60, 1, 1.6 * (1 - step / steps))
        optimiser.zero_grad()
        torch.autograd.backward(loss)
        nn.utils.clip_grad_norm_(network.parameters(), 0.5)
        optimiser.step()
        places = (places + 1) % len(chunks)
        average += (loss.item() - average) / min(step + 1, 200)
        if (step + 1) % math.ceil(steps / 10) == 0:
            print(f"step {step + 1} of {steps}: loss {average:.4f}", flush=True)
    return network


def _level_offsets() -> Tensor:
    """Microphones and references come at any gain, and with their own tone."""
    offsets = torch.zeros(_BATCH, 1, FEATURES)
    for row in (RESIDUE, PLAYED):
        level = torch.randn(_BATCH, 1, 1) * 0.6 - 0.2
        tone = functional.interpolate(torch.randn(_BATCH, 1, 5) * 0.2, BANDS, mode="linear")
        offsets[..., row * BANDS : (row + 1) * BANDS] = level + tone
    return offsets


def _loss(logits: Tensor, batch: Tensor) -> Tensor:
    voice, voiced, weight = logits[..., -1], batch[..., VOICED], batch[..., WEIGHT]
    detection = functional.binary_cross_entropy_with_logits(voice, voiced, weight * weight.clamp(min=1))
    # One false onset is as bad as many, so the worst moment of each chunk counts extra.
    innocent = (voiced == 0) & (weight >= 1)
    pairs = torch.minimum(voice[:, 1:], voice[:, :-1]).masked_fill(~(innocent[:, 1:] & innocent[:, :-1]), -20)
    worst = functional.softplus(pairs.amax(1)).mean()
    residue = batch[..., :BANDS]
    loudness = 10 ** (0.2 * (residue - residue.amax((1, 2), keepdim=True)))
    errors = (logits[..., :-1].sigmoid() - batch[..., GAINS]) ** 2 * loudness * (0.3 + voiced[..., None])
    return detection + 0.03 * worst + 3 * errors.sum() / loudness.sum()
