"""Work on a dataset's rows, shared among the processes."""

from collections.abc import Callable, Iterable

from accelerate import PartialState
from accelerate.utils import gather_object


def share_rows[Result](work: Callable[[range], Iterable[Result]], count: int) -> list[Result]:
    """`work` gives a result for each of its rows, and every process gets all of them in order.

    Accelerate's own splitting repeats a row when there are too few. Here each counts once.
    """
    state = PartialState()
    start, end = (count * (state.process_index + side) // state.num_processes for side in (0, 1))
    return gather_object(list(work(range(start, end))))
