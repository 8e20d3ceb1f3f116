"""Trains the network that `heedful.hearing.talk_spotter` runs."""

import numpy as np
import torch
from torch import nn

from heedful.hearing.talk_spotter import KINDS, SPAN

TRAITS = 64
EPOCHS = 8
BATCH = 64


class Network(nn.Module):
    def __init__(self, inputs):
        super().__init__()
        self.frame = nn.Linear(inputs, TRAITS)
        self.near = nn.Conv1d(TRAITS, TRAITS, SPAN)
        self.wide = nn.Conv1d(TRAITS, TRAITS, SPAN)
        self.kind = nn.Linear(2 * TRAITS, len(KINDS))

    def forward(self, frames):
        traits = torch.relu(self.frame(frames)).transpose(1, 2)
        for layer in (self.near, self.wide):
            traits = torch.relu(layer(nn.functional.dropout1d(traits, 0.1)))
        return self.kind(torch.cat([traits.mean(2), traits.amax(2)], 1))


def train(examples, labels, seed=0):
    """The weights, for frames as `frames_of` gives them."""
    torch.manual_seed(seed)
    torch.set_num_threads(1)
    rng = np.random.default_rng(seed)
    sample = np.concatenate(examples[::10]).astype(np.float32)
    mean, spread = sample.mean(0), sample.std(0)
    network = Network(len(mean))
    steps = len(examples) // BATCH
    optimiser = torch.optim.AdamW(network.parameters(), weight_decay=0.2)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, 4e-3, total_steps=EPOCHS * steps)
    for _ in range(EPOCHS):
        for batch in rng.permutation(len(examples))[: steps * BATCH].reshape(steps, BATCH):
            frames = (torch.from_numpy(examples[batch]).float() - torch.from_numpy(mean)) / torch.from_numpy(
                spread
            )
            scores = network(nn.functional.dropout(frames, 0.15))
            loss = nn.functional.cross_entropy(scores, torch.from_numpy(labels[batch]))
            optimiser.zero_grad()
            loss.backward()
            optimiser.step()
            schedule.step()
    weights = {}
    for name, layer in network.named_children():
        weights[name], weights[f"{name}_bias"] = (
            layer.weight.detach().flatten(1).numpy(),
            layer.bias.detach().numpy(),
        )
    weights["frame"] = weights["frame"] / spread
    weights["frame_bias"] = weights["frame_bias"] - weights["frame"] @ mean
    return weights
