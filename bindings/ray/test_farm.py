"""Tunes the yard on a Ray cluster of two nodes on this machine. HOTWIT names the command to test."""

import json
import os
import shutil
import signal
import socket
import subprocess
import sys
import tempfile
import unittest
from collections import Counter
from pathlib import Path

# Otherwise Ray takes 127.0.0.1 to mean this machine's outward address.
os.environ["RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER"] = "0"
os.environ["RAY_USAGE_STATS_ENABLED"] = "0"

from ray.cluster_utils import Cluster

HERE = Path(__file__).resolve().parent
HOTWIT = os.environ["HOTWIT"]
AT_ONCE = 4
TUNE = [HOTWIT, "tune", "auto", "cat", "--target", "meals=4", "--json"]

# A quick game. It tells the test of each run that it has finished, and waits for leave to answer.
GAME = """
import json, os, random, socket, sys
request = json.loads(sys.stdin.readline())
weight = request["values"].get("plan.plans.hunt.weight", 1)
meals = 5 * weight + random.Random(request["seed"]).random()
with socket.create_connection(("127.0.0.1", int(sys.argv[1]))) as test:
    run = [request["seed"], weight]
    test.sendall(json.dumps([run, os.environ.get("NODE", "here"), os.getppid()]).encode() + b"\\n")
    test.recv(1)
print("a line of the engine's log")
print(json.dumps({"metrics": {"meals": meals}}))
"""


class Farm(unittest.TestCase):
    def setUp(self):
        self.listener = self.enterContext(socket.create_server(("127.0.0.1", 0)))
        self.listener.settimeout(0.1)

    def project(self, address=None):
        folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        shutil.copytree(HERE.parents[1] / "examples" / "yard", folder, dirs_exist_ok=True)
        (folder / "play.py").write_text(GAME)
        game = [sys.executable, "-S", "play.py", str(self.listener.getsockname()[1])]
        play = f"command = {lua(game)}"
        if address:
            adapter = [sys.executable, str(HERE / "hotwit_ray.py"), "--address", address, "--", *game]
            play += f", server = {{ command = {lua(adapter)}, at_once = {AT_ONCE} }}"
        replace(folder / "games" / "yard.lua", 'command = { "python3", "play.py" }', play)
        budgets = "return { first_runs = 24, runs_per_score = 6,"
        replace(folder / "methods" / "cat" / "evaluate.lua", "return {", budgets)
        return folder

    def tune(self, folder, on_run=lambda _runs, _worker: None):
        """Gives hotwit's answer, and each run that was played with its node."""
        runs = []
        with subprocess.Popen(TUNE, cwd=folder, stdout=subprocess.PIPE) as tuning:
            while tuning.poll() is None:
                try:
                    game, _ = self.listener.accept()
                except TimeoutError:
                    continue
                with game, game.makefile() as told:
                    if line := told.readline():
                        run, node, worker = json.loads(line)
                        runs.append((tuple(run), node))
                        on_run(runs, worker)
            answer = json.load(tuning.stdout)
        self.assertEqual(tuning.returncode, 0, answer)
        return answer, runs

    def test_the_weights_are_the_local_ones_and_a_lost_node_loses_no_finished_run(self):
        local, local_runs = self.tune(self.project())
        self.assertAlmostEqual(local["values"]["plan.plans.hunt.weight"], 0.7, delta=0.1)

        cluster = Cluster()
        self.addCleanup(cluster.shutdown)
        shape = {"num_cpus": 2, "node_ip_address": "127.0.0.1"}
        cluster.add_node(**shape, env_vars={"NODE": "first"}, include_dashboard=False)
        second = cluster.add_node(**shape, env_vars={"NODE": "second"})
        killed_at = []

        def kill_the_second_in_mid_run(runs, worker):
            if not killed_at and len(runs) >= 30 and runs[-1][1] == "second":
                killed_at.append(len(runs))
                # A worker outlives its node by a moment, and might still answer.
                os.kill(worker, signal.SIGKILL)
                cluster.remove_node(second, allow_graceful=False)

        farmed, runs = self.tune(self.project(cluster.address), kill_the_second_in_mid_run)
        self.assertEqual(farmed, local)
        self.assertEqual({node for _, node in runs}, {"first", "second"})
        self.assertLess(killed_at[0], len(runs) - 400, "the last 400 measure the result, and are no part of the search")

        # Only what the node was playing is played again.
        again = Counter(run for run, _ in runs) - Counter(run for run, _ in local_runs)
        self.assertIn(runs[killed_at[0] - 1][0], again)
        self.assertLessEqual(again.total(), shape["num_cpus"], again)


def lua(words):
    return "{ " + ", ".join(map(json.dumps, words)) + " }"


def replace(file, old, new):
    text = file.read_text()
    assert old in text, file
    file.write_text(text.replace(old, new, 1))


if __name__ == "__main__":
    unittest.main()
