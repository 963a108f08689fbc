"""record.py BUILD DEVICE: what `warpfit record` adds to a launch and to a training step."""

import importlib.util
import os
import statistics
import subprocess
import sys
from pathlib import Path

TRAINING = Path(__file__).resolve().parents[2] / "tests/gpu/training.py"
MAX_ADDED_US = 1.5
MAX_ADDED_PERCENT = 2.0


def figure(command: list[str]) -> float:
    """The number that the program prints first."""
    done = subprocess.run(command, check=True, capture_output=True, text=True)
    if "warpfit: warning" in done.stderr:
        sys.exit(done.stderr)
    return float(done.stdout.split()[0])


def medians(build: Path, command: list[str], rounds: int) -> tuple[float, float]:
    """Without and with the recorder. They take turns, so that a drifting clock slows both."""
    recorded = [str(build / "warpfit"), "record", "--", *command]
    plain, under = zip(*((figure(command), figure(recorded)) for _ in range(rounds)))
    return statistics.median(plain), statistics.median(under)


def judge(label: str, times: tuple[float, float], added: float, most: float, unit: str) -> bool:
    print(
        f"{label}: {times[0]:.2f}, recorded {times[1]:.2f}; adds {added:.2f}{unit}, "
        f"at most {most}{unit}: {'met' if added <= most else 'MISSED'}"
    )
    return added <= most


def main(build: Path) -> bool:
    if not (build / "recorded").exists():
        print("record: SKIPPED, the toolkit has no CUPTI")
        return True
    us = medians(build, [str(build / "recorded"), "bare", "300000"], 5)
    is_met = judge("A bare launch, µs", us, us[1] - us[0], MAX_ADDED_US, " µs")
    if not importlib.util.find_spec("torch"):
        print("A training step: SKIPPED, no PyTorch")
        return is_met
    ms = medians(build, [sys.executable, str(TRAINING), "eager", "150"], 3)
    added = 100 * (ms[1] / ms[0] - 1)
    return judge("A training step, ms", ms, added, MAX_ADDED_PERCENT, "%") and is_met


if __name__ == "__main__":
    os.environ.setdefault("CUDA_VISIBLE_DEVICES", sys.argv[2])
    sys.exit(0 if main(Path(sys.argv[1]).resolve()) else 1)
