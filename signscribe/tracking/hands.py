"""Following a hand from frame to frame, finding a lost one, and telling left from right."""

import math

import numpy as np

from signscribe.tracking import geometry
from signscribe.tracking.body import Body
from signscribe.tracking.geometry import Crop
from signscribe.tracking.networks import Hand, Networks

MIN_PRESENCE = 0.3  # low, because a fast hand is blurred
MAX_REACH = 0.6  # shoulder widths between a hand's wrist and its arm's
USUAL_REACH = 0.3  # the same; a hand that is further may be a patch of neck or elbow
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


def back_on_arm(
    networks: Networks, image: np.ndarray, body: Body, pair: Pair, side: int
) -> Hand | None:
    """The followed hand, unless it has strayed from its arm and another lies there."""
    hand = pair[side]
    if hand is None or reach(hand, body, side) <= USUAL_REACH:
        return hand
    found = find_hand_on_arm(networks, image, body, side)
    if (
        found
        and reach(found, body, side) <= USUAL_REACH
        and not are_one_hand(found, pair[1 - side])
    ):
        return found
    return hand


def reach(hand: Hand, body: Body, side: int) -> float:
    return math.dist(hand.joints[0, :2], body.wrist(side)) / body.width


def are_one_hand(left: Hand | None, right: Hand | None) -> bool:
    if left is None or right is None:
        return False
    apart = np.linalg.norm(left.joints[:, :2] - right.joints[:, :2], axis=1).mean()
    return bool(apart < SAME_HAND * geometry.hand_crop_from_joints(left.joints).side)


def assign_to_arms(hands: Pair, body: Body) -> Pair:
    """Give each hand to the arm that it fits. Doubles and other people's hands are dropped."""

    def misfit(pair: Pair) -> float:
        return sum(
            reach(hand, body, side) + 0.3 * abs(hand.rightness - side)
            for side, hand in enumerate(pair)
            if hand
        )

    left, right = (
        hand if hand and min(reach(hand, body, 0), reach(hand, body, 1)) < MAX_REACH else None
        for hand in hands
    )
    options: list[Pair] = (
        [[left, None], [None, right]]
        if are_one_hand(left, right)
        else [[left, right], [right, left]]
    )
    return min(options, key=misfit)
