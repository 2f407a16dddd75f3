"""MediaPipe's networks, each as a function from a crop to points in the picture."""

import os
import queue
import struct
from pathlib import Path
from typing import NamedTuple

import cv2
import numpy as np
from ai_edge_litert.interpreter import Interpreter

from signscribe.errors import ModelError
from signscribe.tracking import geometry
from signscribe.tracking.download import network_files
from signscribe.tracking.exposure import with_full_contrast
from signscribe.tracking.geometry import Crop
from signscribe.tracking.pruning import keep_outputs

HAND_DEPTH_SCALE = 0.4  # MediaPipe divides a hand's z by this
THREADS = min(2, os.cpu_count() or 1)  # for each run of a network


class Detection(NamedTuple):
    center: np.ndarray
    side: float
    points: np.ndarray


class Hand(NamedTuple):
    joints: np.ndarray  # 21 × 3, in pixels
    presence: float  # probability that the crop holds a hand
    rightness: float  # probability that it looks like a right hand


class Network:
    """One `.tflite` file. Threads may share it: each call borrows an interpreter of its own."""

    def __init__(
        self, path: Path, size: int, threads: int, low: float = 0.0, outputs: int = 0
    ) -> None:
        """Pixels are scaled to `low`..1. With `outputs`, only that many are computed."""
        self.size, self._threads = size, threads
        self._path, self._low, self._output_count = path, low, outputs
        self._idle: queue.SimpleQueue[Interpreter] = queue.SimpleQueue()

    def __call__(
        self, image: np.ndarray, crop: Crop, border: int = cv2.BORDER_CONSTANT
    ) -> list[np.ndarray]:
        """Run on a crop, and return each output, flat."""
        try:
            interpreter = self._idle.get_nowait()
        except queue.Empty:
            interpreter = self._load()
        pixels = with_full_contrast(crop.cut(image, self.size, border)).astype(np.float32)
        pixels *= (1 - self._low) / 255
        if self._low:
            pixels += self._low
        interpreter.set_tensor(self._input, pixels[None])
        interpreter.invoke()
        results = [interpreter.get_tensor(index).ravel() for index in self._outputs]
        self._idle.put(interpreter)
        return results

    def _load(self) -> Interpreter:
        try:
            model = self._path.read_bytes()
            if self._output_count:
                model = keep_outputs(model, self._output_count)
            interpreter = Interpreter(model_content=model, num_threads=self._threads)
            interpreter.allocate_tensors()
        except (ValueError, RuntimeError, TypeError, struct.error) as error:
            raise ModelError(f"{self._path} is damaged: delete it or replace it") from error
        self._input = interpreter.get_input_details()[0]["index"]
        self._outputs = [output["index"] for output in interpreter.get_output_details()]
        return interpreter


class Detector:
    """A single-shot detector: boxes with a few points each, the surest first."""

    def __init__(self, network: Network, strides: tuple[int, ...]) -> None:
        self._network = network
        self._anchors = geometry.detector_anchors(network.size, strides)

    def __call__(self, image: np.ndarray, crop: Crop) -> list[Detection]:
        size = self._network.size
        offsets, logits = self._network(image, crop)
        (kept,) = np.nonzero(logits > 0)
        kept = kept[np.argsort(-logits[kept])]
        rows = offsets.reshape(len(logits), -1, 2)[kept]
        sides = rows[:, 1].max(axis=1) * crop.side / size
        points = crop.to_picture(np.delete(rows, 1, axis=1) + self._anchors[kept, None], size)
        detections = []
        while len(points):
            # Neighbouring anchors see the same thing, and their mean is steadier than any one.
            same = np.linalg.norm(points[:, 0] - points[0, 0], axis=1) <= abs(sides[0]) / 2
            mean = points[same].mean(axis=0)
            detections.append(Detection(mean[0], float(sides[same].mean()), mean[1:]))
            points, sides = points[~same], sides[~same]
        return detections


class Networks:
    """All that the tracker runs. It holds no state, so one serves any number of videos."""

    def __init__(
        self, source: str | os.PathLike[str] | None = None, threads: int = THREADS
    ) -> None:
        files = network_files(source)
        people = Network(files["pose_detection"], 224, threads, low=-1.0)
        self.people = Detector(people, (8, 16, 32, 32, 32))
        self.palms = Detector(Network(files["palm_detection_full"], 192, threads), (8, 16, 16, 16))
        # Its mask and heatmap, which we do not use, take almost half of its time.
        self._pose = Network(files["pose_landmark_full"], 256, threads, outputs=2)
        self._recrop = Network(files["hand_recrop"], 256, threads)
        self._hand = Network(files["hand_landmark_full"], 224, threads)
        self._face = Network(files["face_landmark"], 192, threads)

    def pose(self, image: np.ndarray, crop: Crop) -> np.ndarray | None:
        """39 × (x, y, visibility), or None if nobody is in the crop."""
        values, presence = self._pose(image, crop, cv2.BORDER_REPLICATE)
        if presence[0] < 0.5:
            return None
        rows = values.reshape(39, 5)
        visibility = 1 / (1 + np.exp(-rows[:, 3].clip(-20, 20)))
        return np.column_stack([crop.to_picture(rows, self._pose.size), visibility])

    def recrop(self, image: np.ndarray, crop: Crop) -> Crop:
        """Tighten a rough crop of a hand."""
        (values,) = self._recrop(image, crop)
        center, below = crop.to_picture(values.reshape(2, 2), self._recrop.size)
        return geometry.hand_crop_from_recrop(center, below)

    def hand(self, image: np.ndarray, crop: Crop) -> Hand:
        values, presence, rightness, _ = self._hand(image, crop, cv2.BORDER_REPLICATE)
        rows, size = values.reshape(21, 3), self._hand.size
        depth = rows[:, 2] * crop.side / size / HAND_DEPTH_SCALE
        joints = np.column_stack([crop.to_picture(rows, size), depth])
        return Hand(joints, float(presence[0]), float(rightness[0]))

    def face(self, image: np.ndarray, crop: Crop) -> np.ndarray | None:
        """468 × 2, or None if no face is in the crop."""
        values, presence_logit = self._face(image, crop, cv2.BORDER_REPLICATE)
        if presence_logit[0] < 0:
            return None
        return crop.to_picture(values.reshape(468, 3), self._face.size)
