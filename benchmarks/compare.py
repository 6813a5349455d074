"""Every speed figure for CPUs: manualqa and its peers, in turn, in one run.

    python benchmarks/compare.py DATA WORK [--parts PART ...] [--sizes small corpus large] [--s3 URL]

DATA holds `manuals/` and `questions/`. A command's time is that of a new process, from start to exit.
"""

import argparse
import json
import sys
from pathlib import Path

import commands
import pipeline
from timing import PEERS, timed
from workloads import SIZES

HERE = Path(__file__).parent
PARTS = "pipeline", "commands", "scaling", "late", "reading", "peak"


def reading() -> None:
    rates = timed(sys.executable, HERE / "reading.py").summary["answers/s"]
    rates |= timed(PEERS["stock"], HERE / "peers/ctranslate.py").summary
    ours = next(iter(rates.values()))
    print("ura-base reading, 300 tokens in and 32 out")
    for name, rate in rates.items():
        print(f"  {name:32} {rate:6.2f} answers/s; manualqa is {ours / rate:.2f}x as fast")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("work", type=Path)
    parser.add_argument("--parts", nargs="+", choices=PARTS, default=PARTS)
    parser.add_argument("--sizes", nargs="+", choices=SIZES, default=SIZES)
    parser.add_argument("--peers", nargs="*", choices=pipeline.PEER_NAMES, default=pipeline.PEER_NAMES)
    parser.add_argument("--s3", help="an empty prefix, for the same commands on S3")
    arguments = parser.parse_args()
    data, work, parts = arguments.data.absolute(), arguments.work.absolute(), arguments.parts
    sys.stdout.reconfigure(line_buffering=True)
    work.mkdir(parents=True, exist_ok=True)

    # Downloads and exports happen once on a machine, and are timed for nobody.
    timed(sys.executable, "-c", "import manualqa; manualqa.fetch(); print('{}')")
    if "pipeline" in parts:
        pipeline.compare(data, work, arguments.sizes, arguments.peers)
    if "commands" in parts:
        commands.every_command(data, work, arguments.s3)
    if "scaling" in parts:
        commands.scaling(data, work)
    for part, script in (("late", "late_interaction.py"), ("peak", "peak.py")):
        if part in parts:
            figures = timed(sys.executable, HERE / script, commands.corpus_store(data, work), data, work)
            print(f"{part}: {json.dumps(figures.summary, indent=2)}")
    if "reading" in parts:
        reading()


if __name__ == "__main__":
    main()
