"""Who made each corpus, and on what terms."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Credit:
    name: str
    authors: str
    terms: str
    license: str  # the Hub's identifier, for a dataset made of this corpus


WLASL = Credit(
    "WLASL",
    "Dongxu Li, Cristian Rodriguez, Xin Yu and Hongdong Li (WACV 2020)",
    "Computational Use of Data Agreement 1.0, which binds whoever receives the data. "
    "Its authors allow academic, non-commercial use only.",
    "c-uda",
)
MSASL = Credit(
    "MS-ASL",
    "Hamid Reza Vaezi Joze and Oscar Koller (2019)",
    "Computational Use of Data Agreement, which binds whoever receives the data.",
    "c-uda",
)
YOUTUBE_ASL = Credit(
    "YouTube-ASL",
    "David Uthus, Garrett Tanzer and Manfred Georg (2023)",
    "The list of ids is under CC BY 4.0. Each video and its captions belong to their makers.",
    "other",
)
HOW2SIGN = Credit(
    "How2Sign",
    "Amanda Duarte and others (CVPR 2021)",
    "CC BY-NC 4.0, for research only.",
    "cc-by-nc-4.0",
)
CORPORA = (WLASL, MSASL, YOUTUBE_ASL, HOW2SIGN)
