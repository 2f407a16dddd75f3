"""Time MediaPipe Holistic, at its defaults, on clips of decoded frames. Runs in the peer's venv."""

import sys
import time

import mediapipe
import numpy as np

seconds = 0.0
with mediapipe.solutions.holistic.Holistic() as holistic:
    for frames in np.load(sys.argv[1]).values():
        holistic.reset()
        holistic.process(np.zeros_like(frames[0]))  # the graph's start-up is not timed
        started = time.perf_counter()
        for image in frames:
            holistic.process(image)
        seconds += time.perf_counter() - started
print(seconds)
