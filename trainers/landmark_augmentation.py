"""Random changes to a batch of landmarks that leave each sign the same sign.

Points are clips × steps × POINT_COUNT × (x, y, z, seen), as the processor gives them.
"""

import torch
from torch import Tensor
from torch.nn import functional

from signscribe import landmarks as parts
from signscribe.models.landmark_features import mirror, right_lead

LEFT_ARM = [*range(21), parts.ELBOWS.start, parts.WRISTS.start]
CLEAR_LEFT_LEAD = -0.07  # most signers are right-handed, so a tie goes to the right
IDLE_HAND = 0.15  # the share of one-handed clips that get a second hand which does nothing


def augment(points: Tensor, steps: int, strength: float, one_handed: float) -> Tensor:
    """`points` has more steps than the `steps` that come out, for the time warp to choose from."""
    points = right_handed(warp_time(points, steps, strength))
    points = where(chance(points, one_handed), without_left_arm(points), points)
    vary_path(points, strength)
    add_idle_hand(points, IDLE_HAND * min(strength, 1))
    bend_fingers(points, strength)
    vary_signer(points, strength)
    vary_camera(points, strength)
    lose_parts(points)
    points[..., :3] *= points[..., 3:]
    return points


def chance(points: Tensor, probability: float) -> Tensor:
    return torch.rand(len(points)) < probability


def where(chosen: Tensor, changed: Tensor, points: Tensor) -> Tensor:
    return torch.where(chosen[:, None, None, None], changed, points)


def warp_time(points: Tensor, steps: int, strength: float) -> Tensor:
    """Cut a little from each end, and let the pace drift."""
    count, length = points.shape[:2]
    knots = (torch.randn(count, 1, 4) * 0.45 * strength).exp()
    pace = functional.interpolate(knots, steps, mode="linear")[:, 0].cumsum(dim=1)
    share = (pace - pace[:, :1]) / (pace[:, -1:] - pace[:, :1])
    head, tail = torch.rand(2, count, 1) ** 2 * 0.25 * strength
    chosen = ((head + share * (1 - head - tail)) * (length - 1)).round().long()
    return points[torch.arange(count)[:, None], chosen]


def right_handed(points: Tensor) -> Tensor:
    return where(right_lead(points) < CLEAR_LEFT_LEAD, mirror(points), points)


def without_left_arm(points: Tensor) -> Tensor:
    """As when it holds a phone or a child."""
    return points.index_fill(2, torch.tensor(LEFT_ARM), 0)


def add_idle_hand(points: Tensor, probability: float) -> None:
    """A left hand that rests in view, on a table or a lap: another clip's, as it was lifted."""
    count, left = len(points), points[:, :, parts.LEFT_HAND]
    idle = mirror(points[:, :1].roll(1, 0))[:, :, LEFT_ARM]
    place = torch.tensor([-0.1, 0.7]) + torch.rand(count, 1, 1, 2) * torch.tensor([0.7, 0.5])
    idle[..., :2] += place - idle[:, :, 9:10, :2]
    idle = idle.repeat(1, points.shape[1], 1, 1)
    idle[..., :3] += torch.randn_like(idle[..., :3]) * 0.004
    raised = left[:, :, 9, 3] * (left[:, :, 9, 1] < parts.RAISED_DEPTH)
    chosen = chance(points, probability) & (raised.sum(dim=1) == 0)
    points[:, :, LEFT_ARM] = where(chosen, idle, points[:, :, LEFT_ARM])


def vary_path(points: Tensor, strength: float) -> None:
    """A larger or a smaller movement about the same place, which also strays a little."""
    hands = points[:, :, parts.HANDS].unflatten(2, (2, 21))
    palms, seen = hands[:, :, :, 9, :2], hands[:, :, :, 9, 3:]
    middle = (palms * seen).sum(dim=1, keepdim=True) / (seen.sum(dim=1, keepdim=True) + 1e-3)
    growth = (torch.randn(len(points), 1, 1, 2) * 0.2 * strength).expm1()
    shift = (palms - middle) * growth + drift(points, 2)[:, :, None] * 0.02 * strength
    hands[..., :2] += shift[:, :, :, None]
    points[:, :, parts.WRISTS, :2] += shift


def bend_fingers(points: Tensor, strength: float) -> None:
    """Fingers that are longer or shorter, and bent more or less about the line of the knuckles."""
    count, hands = len(points), points[:, :, parts.HANDS].unflatten(2, (2, 21))[..., :3]
    fingers = hands[:, :, :, 1:].unflatten(3, (5, 4))
    bones = fingers.diff(dim=-2)
    axis = functional.normalize(hands[:, :, :, 5] - hands[:, :, :, 17], dim=-1)[:, :, :, None, None]
    hand, finger = torch.randn(count, 1, 1, 1, 1, 1), torch.randn(count, 1, 1, 5, 1, 1)
    bends = (hand + finger) * 0.07 + torch.randn(count, 1, 2, 5, 3, 1) * 0.05
    angles = bends.cumsum(dim=-2) * strength
    along = axis * (axis * bones).sum(dim=-1, keepdim=True)
    bones = along + (bones - along) * angles.cos() + torch.linalg.cross(axis, bones) * angles.sin()
    lengths = (torch.randn_like(finger) * 0.04 * strength).exp()
    fingers[..., 1:, :] = fingers[..., :1, :] + (bones * lengths).cumsum(dim=-2)


def vary_signer(points: Tensor, strength: float) -> None:
    """Other proportions, other habits in placing and turning the hands, and a turned body."""
    count = len(points)
    hands = points[:, :, parts.HANDS].unflatten(2, (2, 21))[..., :3]
    palms = hands[:, :, :, 9:10].clone()
    size = (torch.randn(count, 1, 1, 1) * 0.12 * strength).exp()
    stretch = (torch.randn(count, 2, 1, 3) * torch.tensor([0.07, 0.07, 0.2]) * strength).exp()
    body = torch.randn(count, 1, 1, 3) * torch.tensor([0.1, 0.16, 0]) * strength
    wrists = torch.randn(count, 1, 2, 3) * 0.2 + drift(points, 6).unflatten(2, (2, 3)) * 0.08
    local = (hands - palms) @ (rotations(body + wrists * strength) * (stretch * size)[:, None])
    # As the body turns, what is held before it moves aside: low hands most, and the face least.
    aside = -rotations(body)[..., 2, :2]
    reach = 0.25 + 0.35 * (palms[:, :, :, 0, 1:2] + 0.4).clamp(0, 1)
    fingers = torch.randn(count, 1, 2, 21, 3) * 0.006 * strength
    shift = (torch.randn(count, 1, 1, 2) * 0.05 + torch.randn(count, 1, 2, 2) * 0.025) * strength
    shift = shift + aside * reach
    hands[:] = palms + local + fingers
    hands[..., :2] += shift[:, :, :, None]
    points[:, :, parts.WRISTS, :2] += shift
    points[:, :, parts.ELBOWS, :2] += torch.randn(count, 1, 2, 2) * 0.12 * strength
    points[:, :, parts.FACE, :2] += torch.randn(count, 1, 1, 2) * 0.025 * strength + aside * 0.2
    points[:, :, parts.FACE, :2] += (
        torch.randn(count, 1, len(parts.FACE_INDEX), 2) * 0.008 * strength
    )


def vary_camera(points: Tensor, strength: float) -> None:
    """Tilt, shear, and shoulders that are wider or narrower than the rest suggests."""
    count = len(points)
    roll = rotations(torch.randn(count, 3) * torch.tensor([0, 0, 0.1]) * strength)
    skew = torch.eye(3) + torch.randn(count, 3, 3) * torch.tensor([1, 1, 0]).outer(
        torch.tensor([0.08, 0.08, 0])
    ) * strength  # fmt: skip
    zoom = (torch.randn(count, 1, 1) * 0.1 * strength).exp()
    moved = points[..., :3].flatten(1, 2) @ (roll @ skew * zoom)
    points[..., :3] = moved.unflatten(1, points.shape[1:3])
    points[..., :2] += torch.randn(count, 1, 1, 2) * 0.05 * strength


def lose_parts(points: Tensor) -> None:
    """What a close shot cuts off, and what a tracker misses."""
    count, steps = points.shape[:2]
    hands = points[:, :, parts.HANDS].unflatten(2, (2, 21))
    bottom_edge = 0.4 + 2 * torch.rand(count, 1, 1)
    kept = (hands[:, :, :, 9, 1] < bottom_edge) & (torch.rand(count, steps, 2) > 0.05)
    hands[..., 3] *= kept[..., None]
    for part, probability in [(parts.FACE, 0.2), (parts.ELBOWS, 0.4), (parts.BODY, 0.15)]:
        points[chance(points, probability), :, part, 3] = 0


def drift(points: Tensor, width: int) -> Tensor:
    """clips × steps × `width` random numbers, which change slowly from step to step."""
    knots = torch.randn(len(points), width, 4)
    return functional.interpolate(knots, points.shape[1], mode="linear", align_corners=True).mT


def rotations(vectors: Tensor) -> Tensor:
    """Rotation matrices, each about a vector by its length in radians."""
    cross = torch.linalg.cross(vectors[..., None, :], torch.eye(3).expand(*vectors.shape, 3))
    turns = vectors.norm(dim=-1)[..., None, None] / torch.pi
    return torch.eye(3) + turns.sinc() * cross + (turns / 2).sinc().square() / 2 * cross @ cross
