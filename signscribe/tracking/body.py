"""Finding the main signer's body, and following it."""

import math
from dataclasses import dataclass

import numpy as np

from signscribe.landmarks import RAISED_DEPTH
from signscribe.tracking import geometry
from signscribe.tracking.geometry import Crop
from signscribe.tracking.networks import Networks

MAX_PEOPLE = 4
SIGNING_DEPTH = 0.8  # shoulder widths below the shoulders; a hand in the lap is lower
HANGING_DEPTH = RAISED_DEPTH + 0.25  # shoulder widths; a hand that is lower is not followed


@dataclass(frozen=True)
class Body:
    """The pose network's points. A `side` is 0 for the signer's left and 1 for their right."""

    points: np.ndarray  # 39 × (x, y, visibility), in pixels

    @property
    def neck(self) -> np.ndarray:
        return self.points[11:13, :2].mean(axis=0)

    @property
    def width(self) -> float:
        return max(math.dist(self.points[11, :2], self.points[12, :2]), 1.0)

    @property
    def crop(self) -> Crop:
        return geometry.body_crop(self.points[33, :2], self.points[34, :2])

    @property
    def reach(self) -> Crop:
        """The part of the picture in which this person signs."""
        return Crop(self.neck, 3.2 * self.width)

    @property
    def face_crop(self) -> Crop:
        return geometry.face_crop(self.points[:11, :2], self.points[2] - self.points[5], 2.4)

    def wrist(self, side: int) -> np.ndarray:
        return self.points[15 + side, :2]

    def hand_crop(self, side: int) -> Crop:
        return geometry.hand_crop_from_arm(*self.points[15 + side : 21 + side : 2, :2])

    def depth(self, point: np.ndarray) -> float:
        """How far a point is below the shoulders, in shoulder widths."""
        return float(point[1] - self.neck[1]) / self.width

    def shows_hand(self, side: int, image: np.ndarray) -> bool:
        """Whether this arm's hand is worth looking for."""
        x, y, visibility = self.points[19 + side]
        height, width = image.shape[:2]
        in_view = visibility > 0.1 and 0 < x < width and 0 < y < height
        return bool(in_view and self.depth(self.points[19 + side]) < HANGING_DEPTH)

    def raises_hand(self, side: int, image: np.ndarray) -> bool:
        return self.shows_hand(side, image) and self.depth(self.points[19 + side]) < RAISED_DEPTH

    def is_same_person(self, other: Body) -> bool:
        return math.dist(self.neck, other.neck) < self.width / 2


def follow_body(networks: Networks, image: np.ndarray, crop: Crop) -> Body | None:
    points = networks.pose(image, crop)
    return None if points is None else Body(points)


def find_people(
    networks: Networks, image: np.ndarray, views: list[Crop], known: Body | None = None
) -> list[Body]:
    """Everybody in these views of the picture, with `known` first."""
    people = [known] if known else []
    for view in views:
        for face in networks.people(image, view)[:MAX_PEOPLE]:
            if any(math.dist(face.center, body.points[0, :2]) < face.side for body in people):
                continue
            body = follow_body(networks, image, geometry.body_crop(*face.points[:2]))
            # The detector's crop is rough, and the shoulders would jump on the next reading.
            body = body and follow_body(networks, image, body.crop)
            if body and not any(body.is_same_person(other) for other in people):
                people.append(body)
    return people


def main_signer(people: list[Body], image: np.ndarray) -> Body | None:
    """The nearest and most central person, with a strong preference for raised hands."""

    def prominence(body: Body) -> float:
        off_center = abs(body.neck[0] / image.shape[1] - 0.5)
        signing = any(
            body.raises_hand(side, image) and body.depth(body.wrist(side)) < SIGNING_DEPTH
            for side in (0, 1)
        )
        return body.width * (1 - off_center) * (3 if signing else 1)

    return max(people, key=prominence, default=None)
