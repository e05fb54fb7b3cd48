"""How time and memory grow with the recording, and fall with a second thread."""

from collections.abc import Callable
from dataclasses import replace
from functools import cache, partial
from typing import Any

from harness import Bench, DriverError, brief, duration, graphs_of, verdict

HEADER = ["measured", "result", "target", ""]


@cache
def measure(bench: Bench, job: str, agents: int, samples: int) -> dict[str, Any]:
    recording = bench.simulate(agents, samples)
    answer = bench.ours(job, file=recording.file)
    return answer | {"f1": recording.f1(graphs_of(answer))}


def peak(answer: dict[str, Any]) -> float:
    if answer["bytes"] is None:
        raise DriverError("memory is measured on Linux only")
    return float(answer["bytes"])


def times(*answers: dict[str, Any]) -> str:
    return " to ".join(duration(answer["seconds"]) for answer in answers)


def longer(bench: Bench, samples: int) -> list[str]:
    short, long = (measure(bench, "fit", 10, count) for count in (samples // 10, samples))
    time, memory = long["seconds"] / short["seconds"], peak(long) / peak(short)
    return [
        f"{times(short, long)}, {brief(peak(long) / 1e6)} MB, F1 {long['f1']:.3f}",
        f"time {brief(time)}×, memory {brief(memory)}×",
        "at most 12×",
        verdict(max(time, memory) <= 12),
    ]


def wider(bench: Bench, agents: int) -> list[str]:
    small, large = (measure(bench, "fit", count, 2000) for count in (agents // 10, agents))
    time = large["seconds"] / small["seconds"]
    measured = f"{times(small, large)}, F1 {large['f1']:.3f}"
    return [measured, f"time {brief(time)}×", "at most 110×", verdict(time <= 110)]


def largest(bench: Bench) -> list[str]:
    answer = measure(bench, "analyze", 1000, 10_000)
    result = f"{brief(peak(answer) / 1e9)} GB, F1 {answer['f1']:.3f}"
    met = peak(answer) < 2e9 and answer["f1"] >= 0.99
    return [duration(answer["seconds"]), result, "under 2 GB, F1 0.99", verdict(met)]


def second_thread(bench: Bench, agents: int) -> list[str]:
    one, two = (measure(replace(bench, threads=count, cpu_time=False), "fit", agents, 2000) for count in (1, 2))
    gain, same = one["seconds"] / two["seconds"], one["digest"] == two["digest"]
    return [
        times(one, two),
        f"{brief(gain)}×, {'the same' if same else 'another'} answer",
        "1.6×, the same answer",
        verdict(same and gain >= 1.6),
    ]


def frame(bench: Bench) -> list[str]:
    frames = 3000
    each = bench.ours("watch", file=bench.simulate(50, frames).file)["seconds"] / frames
    batch = measure(bench, "fit", 50, 1000)["seconds"]
    measured = f"{duration(each)} a frame, {duration(batch)} a batch"
    return [measured, f"{brief(100 * each / batch)}%", "at most 1%", verdict(each <= batch / 100)]


ROWS: dict[str, Callable[[Bench], list[str]]] = {
    **{f"samples/10x{samples}": partial(longer, samples=samples) for samples in (10_000, 100_000, 1_000_000)},
    **{f"agents/{agents}x2000": partial(wider, agents=agents) for agents in (50, 200, 1000)},
    "largest/1000x10000": largest,
    **{f"threads/{agents}x2000": partial(second_thread, agents=agents) for agents in (50, 200)},
    "watch/50": frame,
}
