"""Which network runs on which frame. Hands run on every one; the rest only when needed."""

import math
from collections.abc import Iterable

import cv2
import numpy as np

from signscribe import landmarks
from signscribe.landmarks import Landmarks
from signscribe.tracking import geometry, hands
from signscribe.tracking.body import (
    HANGING_DEPTH,
    SIGNING_DEPTH,
    Body,
    find_people,
    follow_body,
    main_signer,
)
from signscribe.tracking.geometry import Crop
from signscribe.tracking.networks import Hand, Networks
from signscribe.tracking.orientation import flipped_back, is_brighter_on_the_left
from signscribe.tracking.shots import CutDetector
from signscribe.tracking.stillness import Snapshot
from signscribe.video import TIME_TOLERANCE, Frame

TRACKING_FPS = 15  # the most frames a second that recognition reads

# Seconds between runs.
BODY_INTERVAL = 0.6  # while both hands are followed
RESTING_ARM_INTERVAL = 0.16  # while an arm hangs, to notice it rise
SEARCH_INTERVAL = 0.08  # for a hand that the arm says is up; doubles while it is not found
FACE_INTERVAL = 0.16
PEOPLE_INTERVAL = 0.25  # while nobody is in view, or somebody else might start to sign
LONE_PERSON_INTERVAL = 2.0  # to notice a second person come in
TILES_INTERVAL = 1.0
SIGNER_PATIENCE = 2.0  # how long the signer may rest before another can take over


class Tracker:
    """Follows the main signer through one video or camera, a frame at a time."""

    def __init__(self, networks: Networks) -> None:
        self._networks = networks
        self._now = -math.inf
        self._last: dict[str, float] = {}
        self._crowded = self._flipped = False
        self._is_cut = CutDetector()
        self._follow(None)

    def __call__(self, frame: Frame) -> np.ndarray:
        """The frame's POINT_COUNT × 3 points, in units of the picture's height."""
        self._now, image = frame
        is_cut = self._is_cut(image)
        if self._body is None:
            self._flipped = is_brighter_on_the_left(image)
        if self._flipped:
            image = cv2.flip(image, 1)
        if is_cut:
            self._lose_signer()  # for this one frame, which tells the segmenter of the cut
        else:
            self._choose_signer(image)
        if self._body:
            self._update(image, self._body)
        height, width = image.shape[:2]
        points = flipped_back(self._points(), width) if self._flipped else self._points()
        return points / np.float32(height)

    def _follow(self, body: Body | None) -> None:
        self._body = body
        self._hands: hands.Pair = [None, None]
        self._face: np.ndarray | None = None
        self._misses = [0, 0]
        self._snapshots: dict[str | int, Snapshot] = {}
        self._last["body"] = self._now

    def _lose_signer(self) -> None:
        self._follow(None)
        self._last.pop("people", None)

    def _since(self, event: str) -> float:
        return self._now - self._last.get(event, -math.inf) + TIME_TOLERANCE

    def _due(self, event: str, interval: float) -> bool:
        if due := self._since(event) >= interval:
            self._last[event] = self._now
        return due

    def _choose_signer(self, image: np.ndarray) -> None:
        known = self._body
        if known and self._since("signing") < SIGNER_PATIENCE:
            return
        alone = known and not self._crowded
        if not self._due("people", LONE_PERSON_INTERVAL if alone else PEOPLE_INTERVAL):
            return
        people = find_people(self._networks, image, [geometry.whole_picture(image)], known)
        if not people and self._due("tiles", TILES_INTERVAL):
            people = find_people(self._networks, image, geometry.tiles(image))
        self._crowded = len(people) > 1
        if (signer := main_signer(people, image)) is not known:
            self._follow(signer)

    def _update(self, image: np.ndarray, body: Body) -> None:
        stale = self._body_is_due(image, body)
        for side, hand in enumerate(self._hands):
            if hand is None or body.depth(hand.joints[9]) >= HANGING_DEPTH:
                self._hands[side] = None
            elif self._changed(side, image, crop := geometry.hand_crop_from_joints(hand.joints)):
                self._hands[side] = hands.read_hand(self._networks, image, crop)
                stale = stale or not self._hands[side]
        if self._due("face", FACE_INTERVAL):
            self._face = self._read_face(image, body)
        if stale or hands.are_one_hand(*self._hands):
            self._last["body"] = self._now
            self._body = follow_body(self._networks, image, body.crop)
        if self._body is None:
            self._lose_signer()
        elif self._last["body"] == self._now:
            self._find_missing_hands(image, self._body)
        if any(hand and body.depth(hand.joints[9]) < SIGNING_DEPTH for hand in self._hands):
            self._last["signing"] = self._now

    def _changed(self, part: str | int, image: np.ndarray, crop: Crop) -> bool:
        """Since this last said so for the same part."""
        if part in self._snapshots and self._snapshots[part].matches(image):
            return False
        self._snapshots[part] = Snapshot(image, crop)
        return True

    def _body_is_due(self, image: np.ndarray, body: Body) -> bool:
        intervals = [BODY_INTERVAL]
        for side, hand in enumerate(self._hands):
            if hand is None:
                intervals.append(RESTING_ARM_INTERVAL)
                if body.raises_hand(side, image):
                    intervals.append(SEARCH_INTERVAL * 2 ** min(self._misses[side] // 3, 2))
        return self._since("body") >= min(intervals) and self._changed("body", image, body.reach)

    def _find_missing_hands(self, image: np.ndarray, body: Body) -> None:
        pair = hands.assign_to_arms(self._hands, body)
        for side in (0, 1):
            pair[side] = hands.back_on_arm(self._networks, image, body, pair, side)

        def find(side: int) -> Hand | None:
            hand, other = hands.find_hand_on_arm(self._networks, image, body, side), pair[1 - side]
            failed = hand is None or hands.are_one_hand(hand, other)
            if failed and body.raises_hand(side, image):
                return hands.find_hand_by_palm(self._networks, image, body, side, other)
            return hand

        missing = [side for side in (0, 1) if not pair[side] and body.shows_hand(side, image)]
        found = [find(side) if side in missing else pair[side] for side in (0, 1)]
        self._hands = hands.assign_to_arms(found, body)
        for side, hand in enumerate(self._hands):
            self._misses[side] = self._misses[side] + 1 if side in missing and not hand else 0
            if hand and side in missing:
                self._snapshots[side] = Snapshot(image, geometry.hand_crop_from_joints(hand.joints))

    def _read_face(self, image: np.ndarray, body: Body) -> np.ndarray | None:
        mesh = self._face
        if mesh is None:
            return self._networks.face(image, body.face_crop)
        return self._networks.face(image, geometry.face_crop(mesh, mesh[263] - mesh[33], 1.5))

    def _points(self) -> np.ndarray:
        points = np.full((landmarks.POINT_COUNT, 3), np.nan, np.float32)
        if self._body:
            points[landmarks.BODY] = self._body.points[list(landmarks.BODY_INDEX)] * [1, 1, 0]
        if self._face is not None:
            points[landmarks.FACE] = np.pad(
                self._face[list(landmarks.FACE_INDEX)], [(0, 0), (0, 1)]
            )
        for side, part in enumerate([landmarks.LEFT_HAND, landmarks.RIGHT_HAND]):
            if hand := self._hands[side]:
                points[part] = hand.joints
                points[landmarks.WRISTS][side, :2] = hand.joints[0, :2]
        return points


def track(frames: Iterable[Frame], networks: Networks) -> Landmarks:
    tracker = Tracker(networks)
    times, points = [], []
    for frame in frames:
        times.append(frame.time)
        points.append(tracker(frame))
    return Landmarks.stack(times, points)
