"""gpu.py WORKER [DEVICE]: runs all probes three times and sets the figures beside their targets."""

import json
import shutil
import subprocess
import sys
import time
from typing import Any, Dict, List, NamedTuple, Optional

RUNS = 3
MAX_SECONDS = 5
MAX_MEMORY_MIB = 2560
MAX_DIFFERENCE_PERCENT = 2
HEADLINES = {
    "latency": ["l1_cycles", "l2_cycles", "dram_cycles"],
    "bandwidth": ["read_gb_per_s", "write_gb_per_s", "copy_gb_per_s"],
    "shared-limit": ["default_bytes", "opt_in_bytes"],
    "bank-conflicts": ["cycles_per_extra_way"],
    "occupancy-speed": ["best_copy_gb_per_s", "best_arithmetic_gflop_per_s"],
}


class Targets(NamedTuple):
    """The least that a card must reach, where that is known."""

    seconds: Optional[float] = None
    copy_gb_per_s: Optional[float] = None
    read_percent_of_peak: Optional[float] = None


# BabelStream copies 3,023 GB/s on the H100, and the probe must come within 1% of that.
TARGETS = {
    "NVIDIA H100 80GB HBM3": Targets(MAX_SECONDS, 0.99 * 3023, 95),
    "NVIDIA H200": Targets(MAX_SECONDS, None, 94),
}


class Run(NamedTuple):
    seconds: float
    results: Dict[str, Any]

    def figure(self, probe: str, name: str) -> float:
        value = (self.results[probe].get("figures") or {}).get(name)
        if value is None:
            sys.exit(f"{probe} gave no {name}: {self.results[probe].get('verdict')}")
        return float(value)


def ask(worker: str, *arguments: str) -> Any:
    try:
        done = subprocess.run([worker, *arguments], capture_output=True, text=True, check=False)
    except OSError as error:
        sys.exit(f"Cannot run {worker}: {error.strerror}")
    if done.returncode != 0:
        sys.exit(f"{worker} {' '.join(arguments)} failed: {done.stdout[-2000:]}{done.stderr}")
    return json.loads(done.stdout)


def run_all(worker: str, device: str) -> Run:
    start = time.monotonic()
    results = ask(worker, "run", "all", "--device", device)["results"]
    return Run(time.monotonic() - start, {result["probe"]: result for result in results})


def peak_memory_mib(worker: str, device: str, uuid: str, probe: str) -> Optional[int]:
    """The most in use on the card during a run of its own, since asking slows the driver."""
    query = ["--query-gpu=memory.used", "--format=csv,noheader,nounits", "--loop-ms=10"]
    with subprocess.Popen(["nvidia-smi", "-i", uuid, *query], stdout=subprocess.PIPE) as watcher:
        assert watcher.stdout
        try:
            watcher.stdout.readline()
            ask(worker, "run", probe, "--device", device)
        finally:
            watcher.terminate()
        words = watcher.stdout.read().split()
    return max((int(word) for word in words if word.isdigit()), default=None)


def show(
    label: str, values: List[float], target: Optional[float] = None, at_most: bool = False
) -> bool:
    """Prints a row, and returns whether every value meets the target."""
    met = target is None or (max(values) <= target if at_most else min(values) >= target)
    figures = "".join(f"{value:>12,.2f}" for value in values)
    goal = "" if target is None else f"   target {'<=' if at_most else '>='} {target:,.0f}"
    print(f"{label:<46}{figures:>{12 * RUNS}}{goal}{'' if met else '   MISSED'}")
    return met


def show_speed(runs: List[Run], targets: Targets) -> List[bool]:
    def rates(name: str) -> List[float]:
        return [run.figure("bandwidth", name) for run in runs]

    return [
        show("All probes, seconds", [run.seconds for run in runs], targets.seconds, at_most=True),
        show("Copy, GB/s", rates("copy_gb_per_s"), targets.copy_gb_per_s),
        show("cudaMemcpy, GB/s", rates("memcpy_gb_per_s")),
        show("Read, GB/s", rates("read_gb_per_s")),
        show(
            "Read, % of the pins' peak", rates("read_percent_of_peak"), targets.read_percent_of_peak
        ),
    ]


def show_memory(worker: str, device: str, uuid: str) -> bool:
    """The context's share is what a probe that allocates next to nothing takes."""
    probes = ("all", "shared-limit") if shutil.which("nvidia-smi") else ()
    readings = [peak_memory_mib(worker, device, uuid, probe) for probe in probes]
    peaks = [float(reading) for reading in readings if reading is not None]
    if len(peaks) < 2:
        print("GPU memory was not measured: nvidia-smi is missing or does not report it.")
        return True
    show("Peak GPU memory, MiB", peaks[:1])
    return show("  beyond the context", [peaks[0] - peaks[1]], MAX_MEMORY_MIB, at_most=True)


def show_agreement(runs: List[Run]) -> List[bool]:
    print("\nFrom the lowest run to the highest, %")
    met = []
    for probe, names in HEADLINES.items():
        for name in names:
            values = [run.figure(probe, name) for run in runs]
            difference = 100 * (max(values) / min(values) - 1)
            label = f"  {probe} {name}"
            met.append(show(label, [difference], MAX_DIFFERENCE_PERCENT, at_most=True))
    return met


def main(worker: str, device: str = "0") -> None:
    listing = ask(worker, "devices")
    card = next((card for card in listing["devices"] if str(card["index"]) == device), None)
    if card is None:
        sys.exit((listing["unavailable"] or {}).get("message", f"There is no device {device}."))
    print(card["name"])
    runs = [run_all(worker, device) for _ in range(RUNS)]
    met = show_speed(runs, TARGETS.get(card["name"], Targets()))
    met.append(show_memory(worker, device, card["uuid"]))
    met += show_agreement(runs)
    doubted = {
        name for run in runs for name, result in run.results.items() if not result.get("conclusive")
    }
    if doubted:
        print(f"\nInconclusive or failed: {', '.join(sorted(doubted))}")
    sys.exit(0 if all(met) and not doubted else 1)


if len(sys.argv) not in (2, 3):
    sys.exit(__doc__)
main(*sys.argv[1:])
