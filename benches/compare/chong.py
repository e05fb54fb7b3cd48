"""Chong's data set and its spectra in numpy. Positions are [run, sample, agent, axis]."""

import numpy as np
from numpy.typing import NDArray

from harness import Bench, Floats

RUNS, SAMPLES, AGENTS, AXES = 6000, 500, 10, 2
PERIOD, NOISE, DRIFT, REACH = 0.01, 0.3, 0.1, 5.0
PYRAMID = np.array([(place - row / 2, -row * 3**0.5 / 2) for row in range(4) for place in range(row + 1)])


def exported(bench: Bench) -> tuple[Floats, NDArray[np.bool_]]:
    """Swarmscope's set, and who is malicious in it. The runs are split 50/25/25, in order."""
    bench.ours("chong-export", folder=bench.folder)
    positions = np.fromfile(bench.folder / "positions").reshape(RUNS, SAMPLES, AGENTS, AXES)
    return positions, np.fromfile(bench.folder / "malicious", dtype=np.bool_).reshape(RUNS, AGENTS)


def connected_starts(random: np.random.Generator) -> tuple[Floats, NDArray[np.bool_]]:
    starts, links = np.empty((RUNS, AGENTS, AXES)), np.empty((RUNS, AGENTS, AGENTS), dtype=np.bool_)
    pending = np.arange(RUNS)
    while pending.size:
        radius, turn = random.random((2, pending.size, AGENTS))
        points = REACH * np.sqrt(radius) * np.exp(2j * np.pi * turn)
        near = np.abs(points[:, :, None] - points[:, None]) < REACH
        starts[pending], links[pending] = np.stack([points.real, points.imag], axis=2), near
        pending = pending[~np.linalg.matrix_power(near.astype(float), AGENTS)[:, 0].all(axis=1)]
    return starts, links & ~np.eye(AGENTS, dtype=bool)


def simulate() -> Floats:
    """All runs advance together, one step at a time."""
    random = np.random.default_rng(0)
    start, links = connected_starts(random)
    counts = np.arange(RUNS) % (AGENTS // 2 + 1)
    malicious = random.random((RUNS, AGENTS)).argsort(axis=1) < counts[:, None]
    pull = links / links.sum(axis=2, keepdims=True) - np.eye(AGENTS)
    pull[malicious] = 0
    perron = np.eye(AGENTS) + PERIOD * pull
    bias = PERIOD * (DRIFT * malicious[:, :, None] - pull @ PYRAMID)
    states = random.normal(scale=NOISE * PERIOD, size=(SAMPLES, RUNS, AGENTS, AXES))
    states[0] = start
    for sample in range(1, SAMPLES):
        states[sample] += perron @ states[sample - 1] + bias
    return states.swapaxes(0, 1)


def mean_travel(positions: Floats) -> float:
    """How far a robot ends from its start. Two simulators of one law agree on it."""
    return float(np.linalg.norm(positions[:, -1] - positions[:, 0], axis=2).mean())


def spectra(positions: Floats) -> Floats:
    """One-sided amplitudes, as [run, bin, agent, axis]."""
    amplitudes: Floats = np.abs(np.fft.rfft(positions, axis=1, norm="forward"))
    amplitudes[:, 1:-1] *= 2
    return amplitudes
