"""Made-up movements that are no sign: scratching the head, and reaching for a keyboard.

Each borrows a real clip's face, shoulders and the relaxed hand with which it starts.
"""

import math

import torch
from torch import Tensor

from signscribe import landmarks as parts
from trainers.landmark_augmentation import right_handed, rotations, without_left_arm

# In shoulder widths from the neck, for the right arm.
HEAD = (0.0, -0.7)
RESTING_ELBOW, RAISED_ELBOW = (-0.65, 0.85), (-0.95, 0.1)


def non_signs(points: Tensor, scratching: Tensor) -> Tensor:
    """`points` as the processor gives them. Clips that are not `scratching` reach."""
    points = without_left_arm(right_handed(points))
    count, steps = points.shape[:2]

    def between(low: float, high: float, width: int = 1) -> Tensor:
        return low + (high - low) * torch.rand(count, 1, width)

    def either(scratch: Tensor, reach: Tensor) -> Tensor:
        return torch.where(scratching[:, None, None], scratch, reach)

    time = torch.linspace(0, 1, steps)[:, None]
    back_at = either(between(1.0, 1.1), between(1.0, 1.6))  # a clip often ends at the keyboard
    arrived = _ease(time / between(0.15, 0.4)) * _ease((back_at - time) / between(0.15, 0.4))
    beat = torch.sin(2 * math.pi * between(2, 7) * time + between(0, 2 * math.pi)) * arrived

    around = between(-0.3, 1.7)  # radians from the ear towards the crown
    on_head = torch.tensor(HEAD) - torch.cat([around.cos(), around.sin()], -1) * between(0.3, 0.5)
    goal = either(on_head, torch.cat([between(-0.9, 0.3), between(0.7, 1.15)], dim=-1))
    rest = torch.cat([between(-0.6, -0.1), between(1.0, 1.35)], dim=-1)
    palm = rest.lerp(goal, arrived) + beat * between(-0.04, 0.04, 2) * scratching[:, None, None]

    hand = _first_right_hand(points)
    pointing = torch.atan2(-hand[:, :1, 1:2], -hand[:, :1, :1])
    to_head = (between(-1.9, -0.3) - pointing + math.pi) % (2 * math.pi) - math.pi
    turn = torch.cat([between(-0.6, 0.6, 2), either(to_head, between(-0.6, 0.6))], dim=-1)
    nearer = 1 + arrived * either(between(-0.1, 0.0), between(0.0, 0.8))
    shaped = hand[:, None] @ rotations(turn * arrived) * nearer[..., None]
    shaped[:, :, list(parts.FINGERTIPS)] *= 1 + (beat * between(0.0, 0.25))[..., None]
    shaped += torch.randn_like(shaped) * 0.004
    shaped[..., :2] += palm[:, :, None]
    shaped[..., 2] -= shaped[:, :, :1, 2].clone()

    lift = ((0.6 - palm[..., 1:]) / 1.5).clamp(0, 1) * between(0.5, 1.2)
    elbow = torch.tensor(RESTING_ELBOW).lerp(torch.tensor(RAISED_ELBOW), lift)
    points[:, :, parts.RIGHT_HAND] = torch.nn.functional.pad(shaped, (0, 1), value=1.0)
    for part, place in [(parts.ELBOWS, elbow), (parts.WRISTS, shaped[:, :, 0, :2])]:
        points[:, :, part.start + 1, :2], points[:, :, part.start + 1, 3] = place, 1.0
    return points


def _first_right_hand(points: Tensor) -> Tensor:
    """clips × 21 × 3, from the middle finger's knuckle."""
    hands = points[:, :, parts.RIGHT_HAND]
    first = hands[torch.arange(len(points)), hands[:, :, 0, 3].argmax(dim=1), :, :3]
    return first - first[:, 9:10]


def _ease(share: Tensor) -> Tensor:
    return (1 - torch.cos(math.pi * share.clamp(0, 1))) / 2
