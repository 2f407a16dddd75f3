"""Compare the tracker's hands with MediaPipe Holistic's on WLASL100's validation clips.

python -m benchmarks.tracker_agreement --reference holistic_val.npz --videos DIR
"""

import argparse
import time
from pathlib import Path

import numpy as np

from signscribe.landmarks import Landmarks
from signscribe.tracking import TRACKING_FPS, Networks, track
from signscribe.video import read_frames


def compare(reference: Path, videos: Path, every: int = 1) -> dict[str, float]:
    """Both are judged in Holistic's shoulder widths, on the frames that it read."""
    table = dict(np.load(reference))
    flat = [np.pad(table[part], [(0, 0), (0, 0), (0, 1)]) for part in ("body", "face")]
    points = np.concatenate([table["left_hand"], table["right_hand"], *flat], axis=1)
    networks = Networks()
    ours_raised = theirs_raised = frames = 0
    distances = []
    started = time.perf_counter()
    for video_id in np.unique(table["video_id"])[::every]:
        ours = track(read_frames(videos / f"{video_id}.mp4", max_fps=TRACKING_FPS), networks)
        theirs = Landmarks.stack(list(ours.times), list(points[table["video_id"] == video_id]))
        ours.points[:, 42:44] = theirs.points[:, 42:44]
        ours_raised += ours.hands_raised.sum()
        theirs_raised += theirs.hands_raised.sum()
        apart = (ours.normalized().hands - theirs.normalized().hands)[..., :2]
        distances.append(np.linalg.norm(apart, axis=-1)[ours.hands_seen & theirs.hands_raised])
        frames += len(ours)
    return {
        "frames": frames,
        "raised_hands": int(ours_raised),
        "holistic_raised_hands": int(theirs_raised),
        "median_joint_distance": round(float(np.median(np.concatenate(distances))), 4),
        "seconds": round(time.perf_counter() - started, 1),
    }


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--reference", type=Path, required=True)
    parser.add_argument("--videos", type=Path, required=True)
    parser.add_argument("--every", type=int, default=1, help="use every n-th clip")
    print(compare(**vars(parser.parse_args())))
