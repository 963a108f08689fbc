#!/usr/bin/env python3
"""The daemon with the real worker, sent what the page's buttons send.

It is in Python because GPU hosts seldom have Node.js.
"""

import json
import os
import re
import subprocess
import tempfile
import time
import unittest
import urllib.parse
import urllib.request
from pathlib import Path

BUILD = Path(os.environ.get("WARPFIT_BUILD", "build")).resolve()
PATIENCE_SECONDS = 60
LISTENING = re.compile(r"listening on (\S+)\n")
DIRECT = urllib.request.build_opener(urllib.request.ProxyHandler({}))


def eventually(look):
    """The first true value that `look` gives."""
    deadline = time.monotonic() + PATIENCE_SECONDS
    while time.monotonic() < deadline:
        found = look()
        if found:
            return found
        time.sleep(0.005)
    raise AssertionError("it never came true")


def why_no_gpu():
    worker = BUILD / "warpfit-gpu"
    if not worker.exists():
        return "no GPU worker"
    host = json.loads(subprocess.check_output([str(worker), "devices"]))
    reason = host["unavailable"] or host["devices"][0]["unavailable"]
    return reason and reason["code"]


def is_active(run):
    return run["status"] in ("queued", "running")


def probes_of(runs):
    return [run["probe"] for run in runs]


class Daemon:
    def __init__(self, folder):
        log = Path(folder) / "log"
        command = [str(BUILD / "warpfit"), "--listen", "127.0.0.1:0"]
        with log.open("w") as stderr:
            self.process = subprocess.Popen(command, cwd=folder, stderr=stderr)
        self.url = eventually(lambda: LISTENING.search(log.read_text()))[1]

    def stop(self):
        self.process.terminate()
        return self.process.wait(PATIENCE_SECONDS)

    def api(self, path, body=None, post=False, **query):
        query = urllib.parse.urlencode(dict(query, lang="en"))
        url = f"{self.url}/api/v1/{path}?{query}"
        data = b"" if post else body and json.dumps(body).encode()
        headers = {"Content-Type": "application/json", "Origin": self.url}
        request = urllib.request.Request(url, data, headers)
        with DIRECT.open(request, timeout=PATIENCE_SECONDS) as reply:
            return json.load(reply)

    def follow(self, run, until=lambda run: False):
        """Polls a run until it has ended, or `until` holds."""
        def look():
            state = self.api(f"runs/{run['id']}")
            return state if until(state) or not is_active(state) else None
        return eventually(look)

    def check(self, probe, parameters):
        """What Verify and "Time it on this GPU" send."""
        request = {"probe": probe, "device": 0, "parameters": parameters}
        return self.follow(self.api("runs", request, wait=2))

    def run_all(self):
        request = {"probe": "all", "device": 0, "parameters": {}}
        return self.api("runs", request)

    def probes(self):
        return [probe["name"] for probe in self.api("probes")["probes"]]

    def run_all_into_bandwidth(self):
        """Starts Run all, and returns while `bandwidth` runs its kernels."""
        names = self.probes()
        begun = (names.index("bandwidth") + 0.05) / len(names)
        return self.follow(self.run_all(), lambda run: run["progress"] > begun)

    def probing_workers(self):
        """The process ids of the daemon's workers that run a probe."""
        found = []
        for folder in Path("/proc").glob("[0-9]*"):
            try:
                status = (folder / "status").read_bytes()
                command = (folder / "cmdline").read_bytes()
            except OSError:
                continue  # It ended meanwhile.
            is_child = b"PPid:\t%d\n" % self.process.pid in status
            if is_child and b"\0run\0" in command:
                found.append(int(folder.name))
        return found


class DaemonTest(unittest.TestCase):
    def setUp(self):
        reason = why_no_gpu()
        if reason:
            self.skipTest(reason)
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = folder.name
        self.start()

    def start(self):
        self.daemon = Daemon(self.folder)
        self.addCleanup(self.daemon.stop)
        devices = eventually(lambda: self.daemon.api("devices")["devices"])
        self.device = devices[0]

    def assert_done(self, run):
        self.assertEqual(run["status"], "done", run["error"])

    def assert_verified(self, **fields):
        analysis = self.daemon.api("analysis", **fields)
        given = {name: value for name, value in analysis["launch"].items()
                 if name != "gpu" and value is not None}
        run = self.daemon.check("residency", given)
        self.assert_done(run)
        self.assertTrue(run["conclusive"], run["verdict"])
        self.assertEqual(run["figures"]["measured"],
                         analysis["result"]["blocks_per_sm"], fields)
        return run

    def assert_all_runs(self):
        run = self.daemon.follow(self.daemon.run_all())
        self.assert_done(run)
        for part in run["results"]:
            self.assert_done(part)
        self.assertEqual(probes_of(run["results"]), self.daemon.probes())
        return run

    def test_verify_confirms_the_answer_for_this_architecture(self):
        gpu = self.device["compute_capability"]
        self.assert_verified(gpu=gpu, threads="256", registers="48")
        self.assert_verified(gpu=gpu, threads="16x8", registers="72",
                             static_shared="4K", dynamic_shared="9K",
                             barriers="2", grid="40x25")

    def test_verify_confirms_a_launch_that_cannot_run(self):
        run = self.assert_verified(gpu="device:0", threads=1024, registers=65)
        self.assertIn("CUDA refused this launch", run["verdict"])

    def test_a_launch_on_device_0_has_the_gpus_own_limits(self):
        sms = self.device["sm_count"]
        launch = dict(gpu="device:0", threads=128, registers=32, grid=sms + 1,
                      dynamic_shared=self.device["max_shared_per_block_optin"])
        waves = self.daemon.api("analysis", **launch)["waves"]
        self.assertEqual((waves["sm_count"], waves["count"]), (sms, 2))
        run = self.assert_verified(**launch)
        self.assertIn("ran in 2 waves", run["verdict"])

    def test_a_bank_pattern_is_timed_as_the_calculator_ranks_it(self):
        def slowdown(index):
            given = {"index": index, "element_bytes": "4", "threads": "32x32"}
            run = self.daemon.check("bank-conflicts", given)
            self.assert_done(run)
            self.assertTrue(run["conclusive"], run["verdict"])
            figures = run["figures"]
            return figures["pattern_cycles"] / figures["pattern_clear_cycles"]

        self.assertGreater(slowdown("tx * 32 + ty"), 2)
        self.assertAlmostEqual(slowdown("tx * 33 + ty"), 1, delta=0.05)

    def test_run_all_is_cancelled_in_mid_kernel_and_runs_again(self):
        run = self.daemon.run_all_into_bandwidth()
        self.assertEqual(len(self.daemon.probing_workers()), 1)
        run = self.daemon.api(f"runs/{run['id']}/cancel", post=True)
        self.assertEqual(run["status"], "cancelled")
        self.assertEqual(probes_of(run["results"])[:2],
                         ["residency", "latency"])
        self.assert_done(run["results"][1])
        self.assertEqual(self.daemon.probing_workers(), [])
        self.assert_all_runs()

    def test_a_restart_keeps_results_and_ends_the_run_under_way(self):
        kept = self.assert_verified(gpu="device:0", threads=256, registers=48)
        cut = self.daemon.run_all_into_bandwidth()
        [worker] = self.daemon.probing_workers()
        self.assertEqual(self.daemon.stop(), 0)
        self.assertFalse(Path(f"/proc/{worker}").exists())

        self.start()
        self.assertEqual(self.daemon.api(f"runs/{kept['id']}"), kept)
        cut = self.daemon.api(f"runs/{cut['id']}")
        self.assertEqual(cut["status"], "failed")
        self.assert_done(cut["results"][0])
        run = self.assert_all_runs()
        profile = self.daemon.api("profile", device=0)["results"]
        self.assertEqual(probes_of(profile), probes_of(run["results"]))


if __name__ == "__main__":
    unittest.main(verbosity=2)
