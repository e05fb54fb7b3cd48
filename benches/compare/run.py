#!/usr/bin/env python3
"""Runs Swarmscope and its Python peers on the same simulated files, and prints Markdown tables."""

import argparse
import json
import subprocess
import sys
import tempfile
import warnings
from collections.abc import Callable, Mapping
from pathlib import Path

from threadpoolctl import threadpool_limits

import races
import scale
from harness import Bench, DriverError

Rows = Mapping[str, Callable[[Bench], list[str]]]


def build_driver(neural: bool) -> Path:
    command = ["cargo", "build", "--release", "--example", "driver", "--message-format", "json-render-diagnostics"]
    command += ["--no-default-features", *(["--features", "neural"] if neural else [])]
    built = subprocess.run(command, cwd=Path(__file__).parent, stdout=subprocess.PIPE, check=True)
    messages = map(json.loads, built.stdout.splitlines())
    return Path(next(message["executable"] for message in messages if message.get("executable")))


def print_table(bench: Bench, header: list[str], rows: Rows) -> bool:
    """Prints each row as soon as it is known, and says whether all could be measured."""
    print("\n| row |", " | ".join(header), "|")
    print("|---" * (len(header) + 1) + "|")
    complete = True
    for name, row in rows.items():
        try:
            cells = row(bench)
        except DriverError as error:
            cells, complete = [f"**{error}**"] + [""] * (len(header) - 1), False
        print(f"| `{name}` |", " | ".join(cells), "|", flush=True)
    return complete


def main() -> int:
    names = [*races.ROWS, *scale.ROWS]
    parser = argparse.ArgumentParser(description=__doc__, epilog=f"rows: {', '.join(names)}")
    parser.add_argument("rows", nargs="*", help="run only the rows whose name holds one of these")
    parser.add_argument("--threads", type=int, default=1, help="threads for both sides (default 1)")
    parser.add_argument("--cpu-time", action="store_true", help="count CPU time, which suits a busy machine")
    parser.add_argument("--limit", type=float, default=600, help="seconds after which the driver is stopped")
    parser.add_argument("--driver", type=Path, help="a driver that is already built")
    arguments = parser.parse_args()
    if unknown := [part for part in arguments.rows if not any(part in name for name in names)]:
        parser.error(f"no row's name holds {unknown[0]!r}; --help lists them")
    if arguments.threads < 1:
        parser.error("--threads must be at least 1")
    chosen = {name for name in names if any(part in name for part in arguments.rows or [""])}
    driver = arguments.driver or build_driver(neural="chong/train" in chosen)

    # statsmodels warns at each fit that stops short of convergence.
    warnings.simplefilter("ignore")
    tables: list[tuple[list[str], Rows]] = [(races.HEADER, races.ROWS), (scale.HEADER, scale.ROWS)]
    complete = True
    with tempfile.TemporaryDirectory() as folder, threadpool_limits(arguments.threads):
        bench = Bench(driver, Path(folder), arguments.threads, arguments.limit, arguments.cpu_time)
        print(f"Threads on each side: {bench.threads}. Clock: {'CPU' if bench.cpu_time else 'wall'}.")
        for header, rows in tables:
            if wanted := {name: row for name, row in rows.items() if name in chosen}:
                complete &= print_table(bench, header, wanted)
    return 0 if complete else 1


if __name__ == "__main__":
    sys.exit(main())
