"""Following a hand from frame to frame, finding a lost one, and telling left from right."""

import math

import numpy as np

from signscribe.tracking import geometry
from signscribe.tracking.body import Body
from signscribe.tracking.geometry import Crop
from signscribe.tracking.networks import Hand, Networks

MIN_PRESENCE = 0.3  # low, because a fast hand is blurred
MAX_REACH = 0.6  # shoulder widths between a hand's wrist and its arm's
SETTLED = 0.2  # share of a crop's side that its hand may lie off centre
SAME_HAND = 0.12  # share of a crop's side between the joints of one hand found twice

Pair = list[Hand | None]  # the signer's left, then their right


def read_hand(networks: Networks, image: np.ndarray, crop: Crop) -> Hand | None:
    """The hand in a crop. One that has moved to the crop's edge is read again, centred."""
    hand = networks.hand(image, crop)
    if hand.presence < MIN_PRESENCE:
        return None
    centred = geometry.hand_crop_from_joints(hand.joints)
    if math.dist(centred.center, crop.center) > SETTLED * crop.side:
        again = networks.hand(image, centred)
        return again if again.presence >= MIN_PRESENCE else None
    return hand


def find_hand_on_arm(networks: Networks, image: np.ndarray, body: Body, side: int) -> Hand | None:
    return read_hand(networks, image, networks.recrop(image, body.hand_crop(side)))


def find_hand_by_palm(
    networks: Networks, image: np.ndarray, body: Body, side: int, other: Hand | None
) -> Hand | None:
    """A second opinion, for when the arm's points are off, as they are on fast movements."""
    for palm in networks.palms(image, Crop(body.wrist(side), 2 * body.width)):
        if other is None or math.dist(palm.points[2], other.joints[9, :2]) > palm.side / 2:
            return read_hand(networks, image, geometry.hand_crop_from_palm(*palm))
    return None


def are_one_hand(left: Hand | None, right: Hand | None) -> bool:
    if left is None or right is None:
        return False
    apart = np.linalg.norm(left.joints[:, :2] - right.joints[:, :2], axis=1).mean()
    return bool(apart < SAME_HAND * geometry.hand_crop_from_joints(left.joints).side)


def assign_to_arms(hands: Pair, body: Body) -> Pair:
    """Give each hand to the arm that it fits. Doubles and other people's hands are dropped."""

    def reach(hand: Hand, side: int) -> float:
        return math.dist(hand.joints[0, :2], body.wrist(side)) / body.width

    def misfit(pair: Pair) -> float:
        return sum(
            reach(hand, side) + 0.3 * abs(hand.rightness - side)
            for side, hand in enumerate(pair)
            if hand
        )

    left, right = (
        hand if hand and min(reach(hand, 0), reach(hand, 1)) < MAX_REACH else None for hand in hands
    )
    options: list[Pair] = (
        [[left, None], [None, right]]
        if are_one_hand(left, right)
        else [[left, right], [right, left]]
    )
    return min(options, key=misfit)
