"""Runs the driver, times a peer the same way, and scores either's graphs."""

import json
import os
import subprocess
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

T = TypeVar("T")
Floats = NDArray[np.floating[Any]]
Link = tuple[int, int]
Graphs = list[tuple[int, set[Link]]]
"""Each graph's (follower, follows) pairs, with the sample from which it holds."""

PATIENCE = 0.3
"""A job is repeated until this many seconds have passed, as in the driver."""


class DriverError(Exception):
    """The driver failed, or ran out of time."""


@dataclass(frozen=True)
class Recording:
    """A simulated plain table, and its truth."""

    file: Path
    agents: int
    samples: int
    truth: Graphs

    def load(self) -> Floats:
        """The positions, as [sample, agent, axis]."""
        table = np.loadtxt(self.file, delimiter=",", skiprows=1, usecols=(2, 3))
        return table.reshape(self.samples, self.agents, 2)

    def f1(self, found: Graphs) -> float:
        """Edge F1, averaged over time."""
        starts = sorted({first for first, _ in self.truth + found})
        total = 0.0
        for start, end in zip(starts, [*starts[1:], self.samples], strict=True):
            true, stated = (in_force(graphs, start) for graphs in (self.truth, found))
            total += (end - start) * 2 * len(true & stated) / (len(true) + len(stated))
        return total / self.samples


@dataclass(frozen=True)
class Bench:
    """What every row needs."""

    driver: Path
    folder: Path
    threads: int
    limit: float
    cpu_time: bool

    def clock(self) -> float:
        return time.process_time() if self.cpu_time else time.perf_counter()

    def timed(self, work: Callable[[], T]) -> tuple[float, T]:
        """The shortest time that `work` takes, and its result."""
        first, shortest = self.clock(), float("inf")
        while True:
            began = self.clock()
            result = work()
            shortest = min(shortest, self.clock() - began)
            if self.clock() - first > PATIENCE:
                return shortest, result
            del result

    def ours(self, job: str, **settings: object) -> dict[str, Any]:
        """Gives the driver a job, in a process of its own."""
        command = [str(self.driver), json.dumps({"job": job, **settings}, default=str)]
        environment = os.environ | {"RAYON_NUM_THREADS": str(self.threads), "CPU_TIME": str(int(self.cpu_time))}
        try:
            done = subprocess.run(
                command, env=environment, timeout=self.limit, capture_output=True, text=True, check=True
            )
        except subprocess.TimeoutExpired as error:
            raise DriverError(f"{job} took over {self.limit:g} s") from error
        except subprocess.CalledProcessError as error:
            raise DriverError(f"{job} failed: {' '.join(error.stderr.split()) or error.returncode}") from error
        answer: dict[str, Any] = json.loads(done.stdout)
        return answer

    def simulate(self, agents: int, samples: int, seed: int = 0, switches: int = 0) -> Recording:
        """Writes a recording over the last one."""
        file = self.folder / "recording.csv"
        answer = self.ours("simulate", file=file, agents=agents, samples=samples, switches=switches, seed=seed)
        return Recording(file, agents, samples, graphs_of(answer))


def graphs_of(answer: dict[str, Any]) -> Graphs:
    return [(first, {(i, j) for i, j in links}) for first, links in answer["segments"]]


def in_force(graphs: Graphs, sample: int) -> set[Link]:
    return next(links for first, links in reversed(graphs) if first <= sample)


def duration(seconds: float) -> str:
    for unit, size in (("s", 1.0), ("ms", 1e-3)):
        if seconds >= size:
            return f"{brief(seconds / size)} {unit}"
    return f"{brief(seconds * 1e6)} µs"


def brief(value: float) -> str:
    """Three significant digits."""
    return f"{float(f'{value:.3g}'):,g}"


def verdict(met: bool) -> str:
    return "met" if met else "**missed**"
