"""An English sentence → the signs that say it word by word, as a careful beginner would sign."""

import re
from collections.abc import Collection

import numpy as np

# ASL has no articles and no copula, and carries the rest of these by face and position.
UNSIGNED = {"a", "an", "the", "am", "is", "are", "was", "were", "be", "been", "being"}
UNSIGNED |= {"to", "of", "do", "does", "did", "it", "at", "just", "so"}

CONTRACTIONS = {
    r"\bcan't": "cannot",
    r"\bwon't": "will not",
    r"\blet's": "we",
    r"\blooks? like\b": "seem",
    r"n't\b": " not",
    r"'ll\b": " will",
    r"'ve\b": " have",
    r"'(m|s|re)\b": "",
    r"\bgoing to\b(?! (the|a|my|your|school|bed|church)\b)": "will",
}

# A word that has no sign of its own in the corpus, and the sign that says it.
SAME_SIGN = {
    "okay": "ok",
    "alright": "ok",
    "hi": "hello",
    "thanks": "thank you",
    "these": "this",
    "those": "that",
    "us": "we",
    "into": "in",
    "little": "small",
    "look": "look at",
    "too": "also",
    "could": "can",
    "mommy": "mom",
    "daddy": "dad",
    "has": "have",
    "had": "have",
    "got": "get",
    "made": "make",
    "went": "go",
    "came": "come",
    "said": "say",
    "took": "take",
    "found": "find",
    "ate": "eat",
}
INFLECTIONS = [
    (r"ies$", "y"),
    (r"s$", ""),
    (r"(s|x|ch|sh|o)es$", r"\1"),
    (r"(ing|ed)$", "e"),
    (r"(ing|ed)$", ""),
    (r"(.)\1(ing|ed)$", r"\1"),
]
SHORTEST_STEM = 2  # letters; a single one is fingerspelling
LONGEST_GLOSS = 3  # words

QUESTION_WORDS = {"what", "where", "who", "why", "when", "how", "which"}
TIME_WORDS = {"today", "tomorrow", "yesterday", "tonight", "now", "later"}


def glosses_of(sentence: str, signs: Collection[str]) -> list[str] | None:
    """The sentence's signs in its own order. None if one of its words has no sign."""
    plain = sentence.lower().replace("’", "'")
    for pattern, replacement in CONTRACTIONS.items():
        plain = re.sub(pattern, replacement, plain)
    words, glosses = re.findall(r"[\w']+", plain), []
    while words:
        phrases = (" ".join(words[:size]) for size in range(LONGEST_GLOSS, 1, -1))
        phrase = next((p for p in phrases if " " in p and p in signs), words[0])
        del words[: len(phrase.split())]
        if phrase not in UNSIGNED:
            sign = next((form for form in _forms(phrase) if form in signs), None)
            if sign is None:
                return None
            glosses.append(sign)
    return glosses or None


def in_signed_order(glosses: list[str], random: np.random.Generator) -> list[str]:
    """ASL tends to put the time first and a question word last. Learners do so half the time."""
    if random.random() < 0.5:
        if glosses[-1] in TIME_WORDS:
            return [glosses[-1], *glosses[:-1]]
        if glosses[0] in QUESTION_WORDS:
            return [*glosses[1:], glosses[0]]
    return glosses


def _forms(word: str) -> list[str]:
    """The word itself, then the signs that it may be an inflection of."""
    stems = [word, *(re.sub(ending, stem, word) for ending, stem in INFLECTIONS)]
    return [word, *(SAME_SIGN.get(stem, stem) for stem in stems if len(stem) >= SHORTEST_STEM)]
