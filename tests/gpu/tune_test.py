#!/usr/bin/env python3
"""`warpfit tune` on kernels with known answers, against CUDA's events in a separate run."""

import json
import shlex
import shutil
import statistics
import subprocess
import tempfile
import unittest
from pathlib import Path

from daemon_test import BUILD, why_no_gpu

SOURCE = str(Path(__file__).with_name("tuned.cu").resolve())
NVCC = ["nvcc", "-arch=native", SOURCE, "-o", "app"]
CAP = "-Xptxas --override-directive-values,--maxrregcount={}"
NO_GPU = why_no_gpu()


@unittest.skipIf(NO_GPU, NO_GPU)
@unittest.skipUnless(shutil.which("nvcc"), "no nvcc")
class Tune(unittest.TestCase):
    events = {}

    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)

    def output(self, *command):
        return subprocess.check_output(command, cwd=self.folder, text=True)

    def event_time(self, name, flags):
        if flags not in self.events:
            self.output(*NVCC, *flags.split())
            runs = [self.output("./app", "events").splitlines() for _ in range(3)]
            self.events[flags] = [dict(line.split() for line in run) for run in runs]
        return statistics.median(float(run[name]) for run in self.events[flags])

    def tune(self, *words):
        document = self.output(str(BUILD / "warpfit"), "tune", "--format", "json", *words)
        return json.loads(document)["kernels"]

    def check(self, rows):
        best = {row["name"]: row["variant"] for row in rows if row["recommended"]}
        timed = [(row["name"], row["variant"]) for row in rows if "time_ratio" in row["variant"]]
        for name, variant in timed:
            cap, ratio = variant["register_cap"], variant["time_ratio"]
            flags = CAP.format(cap) if cap else ""
            truth = self.event_time(name, flags) / self.event_time(name, "")
            print(f"{name}, cap {cap}: {ratio:.3f} by tune, {truth:.3f} by events")
            with self.subTest(name=name, cap=cap):
                self.assertAlmostEqual(ratio / truth, 1, delta=0.03)
        self.assertLess(best["gains"]["time_ratio"], 0.8)
        self.assertLess(best["gains"]["register_cap"], 100)
        self.assertGreater(max(v["time_ratio"] for name, v in timed if name == "loses"), 2)
        self.assertIsNone(best["stays"]["register_cap"])

    def test_a_file_with_a_main(self):
        self.check(self.tune(SOURCE, "--time"))

    def test_a_build_command(self):
        rows = self.tune("--build", shlex.join(NVCC), "--", "./app")
        self.assertEqual([path.name for path in self.folder.iterdir()], ["app"])
        left = json.loads(self.output(str(BUILD / "warpfit"), "report", "--format", "json", "app"))
        registers = {row["name"]: row["launch"]["registers"] for row in left["kernels"]}
        shipped = next(row for row in rows if row["name"] == "gains")
        self.assertEqual(registers["gains"], shipped["launch"]["registers"])
        self.check(rows)


if __name__ == "__main__":
    unittest.main()
