"""Logs a sine wave through Aim's SDK, and prints the seconds until Aim had all of it.

log_to_aim.py REPO EXPERIMENT POINTS SPIKE_STEP SPIKE_VALUE
"""
import math
import sys
import time

import aim

repo, experiment = sys.argv[1:3]
points, spike_step, spike_value = map(int, sys.argv[3:])

run = aim.Run(repo=repo, experiment=experiment, capture_terminal_logs=False, system_tracking_interval=None)
# The SDK has no public flush. A local repository is written within the call.
flush = run.repo._client.get_queue().wait_for_finish if repo.startswith("aim://") else lambda: None
run.track(0.0, "warmup")
flush()
began = time.perf_counter()
for step in range(points):
    run.track(float(spike_value) if step == spike_step else math.sin(step / 1000), "loss", step)
flush()
print(time.perf_counter() - began)
run.close()
