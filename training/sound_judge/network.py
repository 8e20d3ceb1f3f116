"""Trains the network that `heedful.hearing.sound_judge` runs."""

import numpy as np
import torch
from torch import nn

from heedful.hearing.sound_judge import KINDS

TRAITS = 128
EPOCHS = 14
BATCH = 64


class Network(nn.Module):
    def __init__(self):
        super().__init__()
        self.frame = nn.Linear(288, TRAITS)
        self.kind = nn.Linear(2 * TRAITS, len(KINDS))
        self.drop = nn.Dropout(0.2)

    def forward(self, frames, present):
        traits = torch.relu(self.frame(self.drop(frames))) * present
        pooled = torch.cat([traits.sum(1) / present.sum(1), traits.amax(1)], 1)
        return self.kind(self.drop(pooled))


def train(examples, labels, seed=0):
    """The weights, for frames as the encoder gives them."""
    torch.manual_seed(seed)
    torch.set_num_threads(1)
    rng = np.random.default_rng(seed)
    sample = np.concatenate(examples[::10]).astype(np.float32)
    mean, spread = sample.mean(0), sample.std(0)
    lengths = np.array([len(frames) for frames in examples])
    network = Network()
    steps = len(examples) // BATCH
    optimiser = torch.optim.AdamW(network.parameters(), weight_decay=0.1)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, 4e-3, total_steps=EPOCHS * steps)
    for _ in range(EPOCHS):
        by_length = np.argsort(lengths + rng.normal(0, 6, len(lengths)))
        for batch in rng.permutation(by_length[: steps * BATCH].reshape(steps, BATCH)):
            frames = np.zeros((BATCH, lengths[batch].max(), 288), np.float32)
            for row, index in enumerate(batch):
                frames[row, : lengths[index]] = (examples[index] - mean) / spread
            present = torch.from_numpy(np.arange(frames.shape[1]) < lengths[batch, None])[..., None]
            scores = network(torch.from_numpy(frames), present)
            loss = nn.functional.cross_entropy(scores, torch.from_numpy(labels[batch]), label_smoothing=0.01)
            optimiser.zero_grad()
            loss.backward()
            optimiser.step()
            schedule.step()
    learnt = {name: value.numpy() for name, value in network.state_dict().items()}
    frame = learnt["frame.weight"].T / spread[:, None]
    return {
        "frame": frame,
        "frame_bias": learnt["frame.bias"] - mean @ frame,
        "kind": learnt["kind.weight"].T,
        "kind_bias": learnt["kind.bias"],
    }
