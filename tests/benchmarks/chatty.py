"""Long, chatty queries, made by wrapping short ones in small talk and an aside."""

import random

OPENINGS = (
    "I am writing a dissertation and would be pleased to receive any papers on the following.",
    "Hello, sorry if this has been asked before, but my supervisor wants a short report soon.",
    "Our group has started a new project, and we need a general overview of recent work.",
    "I have been reading about this for a few weeks and still find the results hard to follow.",
    "A colleague raised this problem at a meeting last year, and nobody could give an answer.",
)
CLOSINGS = (
    "I am interested in both theory and practical experience, in this country or abroad.",
    "Any information, examples or case studies would be of great help. Thanks in advance.",
    "Reviews, comparisons of different methods and descriptions of current systems are welcome.",
    "I would also like to know the main effects, the costs, and likely future developments.",
    "Please include older articles too, as I have limited time and no access to a good library.",
)


def chatty(queries, texts, seed=0):
    """The aside is eight words of a random document, so it matches something, but wrongly."""
    rng, long = random.Random(seed), [words for text in texts if len(words := text.split()) > 20]
    made = {}
    for name, query in queries.items():
        words = rng.choice(long)
        start = rng.randrange(len(words) - 8)
        aside = " ".join(words[start : start + 8]).replace('"', "")
        opening, closing = rng.choice(OPENINGS), rng.choice(CLOSINGS)
        made[name] = f"{opening} {query} Earlier I looked at {aside}. {closing}"
    return made
