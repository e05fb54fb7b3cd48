"""Chong's convolutional network on positions and spectra, in PyTorch."""

from collections.abc import Callable

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn

from chong import AGENTS, AXES, RUNS, SAMPLES, spectra
from harness import Floats

CHANNELS = AGENTS * AXES
BINS, BATCH, MOST_EPOCHS = 32, 100, 30
TRAINING, VALIDATION = slice(RUNS // 2), slice(RUNS // 2, RUNS * 3 // 4)


def convolution(inputs: int, width: int) -> nn.Module:
    return nn.Sequential(nn.Conv1d(inputs, 32, width, stride=2), nn.BatchNorm1d(32), nn.ReLU())


def dense(inputs: int, outputs: int) -> nn.Module:
    return nn.Sequential(nn.Linear(inputs, outputs), nn.BatchNorm1d(outputs), nn.ReLU(), nn.Dropout(0.2))


def network() -> nn.ModuleDict:
    layers = [convolution(CHANNELS, 7), nn.MaxPool1d(2), convolution(32, 5), nn.AdaptiveAvgPool1d(8)]
    return nn.ModuleDict(
        {
            "tracks": nn.Sequential(*layers, nn.Flatten(), dense(32 * 8, 128)),
            "bins": nn.Sequential(nn.BatchNorm1d(CHANNELS * BINS), dense(CHANNELS * BINS, 256)),
            "head": nn.Sequential(dense(128 + 256, 128), nn.Linear(128, AGENTS)),
        }
    )


def features(positions: Floats) -> tuple[Tensor, Tensor]:
    """Positions scaled to the training split's range on each axis, and the lowest bins."""
    bins = torch.from_numpy(spectra(positions)[:, :BINS]).float().flatten(1)
    tracks = torch.from_numpy(positions).permute(0, 2, 3, 1).to(torch.float32, memory_format=torch.contiguous_format)
    low, high = (end(tracks[TRAINING], dim=(0, 1, 3), keepdim=True) for end in (torch.amin, torch.amax))
    return tracks.sub_(low).mul_(2 / (high - low)).sub_(1).view(-1, CHANNELS, SAMPLES), bins


def train(
    positions: Floats, malicious: NDArray[np.bool_], goal: float, seed: int, clock: Callable[[], float]
) -> tuple[float, float]:
    """The seconds until balanced accuracy on the validation split reaches `goal`, and that accuracy."""
    torch.manual_seed(seed)
    blocks = network()
    optimiser = torch.optim.Adam(blocks.parameters(), lr=1e-3)
    # The paper's positive class is the good robot.
    good, loss = torch.from_numpy(~malicious), nn.BCEWithLogitsLoss(pos_weight=torch.tensor(1 / 3))
    began = clock()
    tracks, bins = features(positions[: VALIDATION.stop])

    def logits(runs: Tensor | slice) -> Tensor:
        output: Tensor = blocks["head"](torch.cat([blocks["tracks"](tracks[runs]), blocks["bins"](bins[runs])], 1))
        return output

    accuracy = 0.0
    for _ in range(MOST_EPOCHS):
        blocks.train()
        for batch in torch.randperm(TRAINING.stop).split(BATCH):
            optimiser.zero_grad()
            loss(logits(batch), good[batch].float()).backward()
            optimiser.step()
        blocks.eval()
        with torch.no_grad():
            truth = good[VALIDATION]
            right = ((logits(VALIDATION) > 0) == truth).float()
        accuracy = float(right[truth].mean() + right[~truth].mean()) / 2
        if accuracy >= goal:
            break
    return clock() - began, accuracy
