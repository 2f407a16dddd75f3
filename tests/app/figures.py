"""The dictionary's figures as a signer who belongs to no corpus."""

import numpy as np

from signscribe.dictionary import Dictionary
from signscribe.landmarks import HANDS, Landmarks

DICTIONARY = Dictionary.load()


def signing(words, rest, fps=15):
    """The words in turn, each followed by `rest` seconds, and the time at which each starts."""
    times, points, starts = [], [], [0.0]
    for word in words:
        figure = DICTIONARY[word].figure
        sign = figure.at(np.arange(0, figure.times[-1], 1 / fps)).points
        still = np.repeat(sign[-1:], round(rest * fps), axis=0)
        still[:, HANDS] = np.nan
        points += [*sign, *still]
        times = np.arange(len(points)) / fps
        starts.append(len(points) / fps)
    return Landmarks.stack(times, points), starts
