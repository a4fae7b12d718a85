"""Runs us and the peers on the same work, checks that all did it, and prints the figures.

A topic is a module in this folder, named in TOPICS. Its `measure(bench)` is called in each run,
and its `measure_once(bench)` once, for what does not depend on the machine's speed. Both yield
`report.Goal`s and `report.Table`s.
"""

import argparse
import importlib
import os
import pathlib
import sys
import tempfile
import time
import traceback
from concurrent.futures import ThreadPoolExecutor

import report
from bench import Bench

TOPICS = [
    "scalars",
    "rows",
    "media",
    "start",
    "training",
    "reading",
    "shapes",
    "gigabyte",
    "analysis",
    "tables_and_tags",
    "commands",
    "deciding",
    "old_calls",
    "originals",
    "scaling",
    "faults",
    "stores",
]
OTHER_PYTHONS = {
    "tf1": "has TensorFlow 1.15 and baselines",
    "tboard": "has tboard",
    "stores": "has moto, s3fs, tensorboard and tensorboardX, and no TensorFlow",
}
DOCS = pathlib.Path(__file__).resolve().parent.parent / "docs"


def parse_arguments():
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    add = parser.add_argument
    add("topics", nargs="*", help=f"any of {', '.join(TOPICS)}; by default all")
    add("--runs", type=int, default=2, help="how often to measure each topic; by default 2")
    add("--update-docs", action="store_true", help="renew docs/performance.md and its chart")
    for name, contents in OTHER_PYTHONS.items():
        add(f"--{name}-python", metavar="PATH", help=contents)
    args = parser.parse_args()
    if set(args.topics) - set(TOPICS):
        parser.error(f"the topics are {', '.join(TOPICS)}")
    if args.update_docs and args.topics:
        parser.error("--update-docs needs all topics")
    return args


def measure(bench, topics, runs):
    """Returns the items of all runs, topic by topic, and the topics that failed."""
    items, failed = {topic: [] for topic in topics}, []

    def run(topic, entry_point):
        function = getattr(importlib.import_module(topic), entry_point, None)
        if function is None or topic in failed:
            return
        start = time.monotonic()
        try:
            items[topic] += function(bench)
        except Exception:  # The other topics' minutes are not thrown away.
            traceback.print_exc()
            failed.append(topic)
            items[topic] = []
            bench.close_hosts()
        print(f"{topic}: {time.monotonic() - start:.0f} s", file=sys.stderr)

    for _ in range(runs):
        for topic in topics:
            run(topic, "measure")
        bench.close_hosts()  # Each run has new processes.
    with ThreadPoolExecutor() as threads:  # These time nothing, and mostly wait.
        list(threads.map(run, topics, ["measure_once"] * len(topics)))
    return [item for topic in items for item in items[topic]], failed


def update_docs(items):
    path = DOCS / "performance.md"
    method = path.read_text("utf-8").partition(report.FIGURES_HEADING)[0]
    kept = [item for item in items if isinstance(item, report.Goal) or item.in_manual]
    path.write_text(method + report.page(kept), "utf-8")
    report.chart(items, DOCS / "speed.png")


def main():
    args = parse_arguments()
    os.environ["TF_CPP_MIN_LOG_LEVEL"] = "3"
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # Or a start would measure the compiler.
    with tempfile.TemporaryDirectory() as root:
        bench = Bench(root, {name: getattr(args, f"{name}_python") for name in OTHER_PYTHONS})
        items, failed = measure(bench, args.topics or TOPICS, args.runs)
    print(report.page(items), end="")
    for goal in report.worst_goals(items):
        if not goal.met:
            figures = f"{report.figure(goal.measured)}{goal.unit}, for a goal of {goal.target}"
            print(f"missed: {goal.what}: {figures}", file=sys.stderr)
    if failed:
        sys.exit(f"failed: {', '.join(failed)}")
    if args.update_docs:
        update_docs(items)


if __name__ == "__main__":
    main()
