"""Points → what a sign is made of: handshape, orientation, place and movement."""

import torch
from torch import Tensor
from torch.nn.functional import dropout, pad

from signscribe import landmarks as parts

HAND_FEATURES, FINE_FEATURES, BODY_FEATURES, FACE_FEATURES = 286, 37, 14, 31
KEY_JOINTS = [0, 9, *parts.FINGERTIPS]  # wrist, palm, fingertips
PALM_JOINTS = [1, 5, 9, 13, 17]
USUAL_MOUTH = (0.0, -0.46)  # shoulder widths from the neck, for when no face was seen
DEPTH_GAIN = 2.0  # the tracker's hands are flatter than real ones
PLACE_WAVES = (4.0, 9.0)  # radians a shoulder width


def mirror(points: Tensor) -> Tensor:
    return points[:, :, parts.MIRROR_ORDER] * points.new_tensor([-1, 1, 1, 1])


def right_lead(points: Tensor) -> Tensor:
    """For each clip, from -1 when only the left hand is raised and moves, to 1 for the right."""
    joints = points[:, :, parts.HANDS].unflatten(2, (2, 21))[:, :, :, [0, 8, 12]]
    height = (parts.RAISED_DEPTH - joints[..., 1:2]).clamp(min=0) * joints[..., 3:]
    travel = _speed(joints[..., :2], (height > 0).to(height.dtype)).square().sum(-1, True).sqrt()
    left, right = (height + 3 * travel).mean(dim=(1, 3, 4)).unbind(dim=1)
    return (right - left) / (right + left + 1e-3)


def hand_features(points: Tensor, fine: bool, withheld: float = 0.0) -> Tensor:
    """Of the right hand. The left hand's are those of the mirror image.

    Each kind of feature is `withheld` from that share of the clips, so that none is relied on.
    """
    if fine:
        points = points * points.new_tensor([1, 1, DEPTH_GAIN, 1])
    hand, seen = _raised_hand(points, parts.RIGHT_HAND)
    other, other_seen = _raised_hand(points, parts.LEFT_HAND)

    joints = hand[:, :, 1:] - hand[:, :, :1]
    size = _length(hand[:, :, PALM_JOINTS] - hand[:, :, :1]).mean(dim=2, keepdim=True)
    joints = joints / size
    bones = _unit(hand[:, :, 1:] - hand[:, :, list(parts.HAND_PARENTS[1:])])

    # In the palm's own axes a handshape looks the same however the hand is turned.
    along = _unit(joints[:, :, 8])
    normal = _unit(_cross(joints[:, :, 4], joints[:, :, 16]))
    axes = torch.stack([along, _cross(normal, along), normal], dim=2)
    shape = (joints[:, :, :, None] * axes[:, :, None]).sum(dim=-1)

    key = hand[:, :, KEY_JOINTS, :2]
    from_mouth = key - _mouth(points)
    between_hands = (key[:, :, :, None] - other[:, :, None, [9, 8], :2])[:, :, 1:4]
    place = torch.cat([from_mouth.flatten(2), key[:, :, 1]], dim=-1) * 2

    def kind(feature: Tensor) -> Tensor:
        kept = dropout(torch.ones_like(seen[:, :1]), withheld) if withheld else 1
        return feature.flatten(2) * (seen * kept)

    kinds = [
        *(joints, bones * 0.7, shape, normal, place),
        torch.tanh(between_hands.flatten(2) * 3) * other_seen,
        _speed(joints.flatten(2), seen) * 2,
        _speed(key.flatten(2), seen) * 6,
    ]
    finer = _fine_motion(hand[:, :, [0, 8, 9], :2], _mouth(points), seen) if fine else []
    return torch.cat([*map(kind, kinds), seen, *map(kind, finer)], dim=-1)


def _fine_motion(joints: Tensor, mouth: Tensor, seen: Tensor) -> list[Tensor]:
    """Small differences of place and path, which raising and lowering the hand would drown."""
    phases = ((joints[:, :, 1:] - mouth)[..., None] * joints.new_tensor(PLACE_WAVES)).flatten(2)
    path = joints.flatten(2)
    usual = (path * seen).sum(dim=1, keepdim=True) / (seen.sum(dim=1, keepdim=True) + 1e-3)
    heading = torch.tanh(_speed(path, seen) * 20)
    before = pad(heading[:, :-1], [0, 0, 1, 0])
    turn = heading[..., 0::2] * before[..., 1::2] - heading[..., 1::2] * before[..., 0::2]
    place = [phases.sin(), phases.cos(), torch.tanh((path - usual) * 5)]
    return [torch.cat(place, dim=-1), torch.cat([heading, _speed(heading, seen), turn], dim=-1)]


def body_features(points: Tensor) -> Tensor:
    """Elbows and wrists of raised arms. Lower ones are often out of view, and only guessed."""
    wrists, elbows = points[:, :, parts.WRISTS], points[:, :, parts.ELBOWS]
    raised = wrists[..., 3:] * (wrists[..., 1:2] < parts.RAISED_DEPTH)
    place = [wrists[..., :2] * raised, elbows[..., :2] * elbows[..., 3:] * raised, raised]
    return torch.cat([*place, _speed(wrists[..., :2], raised) * 3], dim=-1).flatten(2)


def face_features(points: Tensor) -> Tensor:
    face, mouth = points[:, :, parts.FACE], _mouth(points)
    shape = (face[..., :2] - mouth) * face[..., 3:] * 4
    return torch.cat([shape.flatten(2), mouth.flatten(2), face[:, :, 0, 3:]], dim=-1)


def _raised_hand(points: Tensor, part: slice) -> tuple[Tensor, Tensor]:
    """A resting hand counts as unseen, since the framing decides whether it is in view."""
    hand = points[:, :, part]
    return hand[..., :3], hand[:, :, 0, 3:] * (hand[..., 1:2].mean(dim=2) < parts.RAISED_DEPTH)


def _mouth(points: Tensor) -> Tensor:
    lips = points[:, :, parts.LIPS].mean(dim=2, keepdim=True)
    return torch.where(lips[..., 3:] > 0.5, lips[..., :2], points.new_tensor(USUAL_MOUTH))


def _speed(values: Tensor, seen: Tensor) -> Tensor:
    change = (values[:, 1:] - values[:, :-1]) * seen[:, 1:] * seen[:, :-1]
    return pad(change, [0, 0] * (values.dim() - 2) + [1, 0])


def _length(vectors: Tensor) -> Tensor:
    return ((vectors * vectors).sum(dim=-1, keepdim=True) + 1e-6).sqrt()


def _unit(vectors: Tensor) -> Tensor:
    return vectors / _length(vectors)


def _cross(a: Tensor, b: Tensor) -> Tensor:
    return a[..., [1, 2, 0]] * b[..., [2, 0, 1]] - a[..., [2, 0, 1]] * b[..., [1, 2, 0]]
