"""Finds recurring passages that share their slot with content, so no selector can name them."""

from collections import defaultdict
from html import escape
from statistics import fmean

from ..base.options import LearnOptions
from ..engine.content.thresholds import KEEP
from ..engine.page import element_text
from .votes import Votes

# Repetition alone does not condemn a paragraph, as manuals repeat their cautions too.
_MOST_CHANCE = 0.15
_MOST_SNIPPETS = 200


def snippets(votes: Votes, options: LearnOptions) -> list[str]:
    lengths = range(options.min_snippet_text_length, options.max_snippet_text_length + 1)
    given = options.boilerplate_patterns
    patterns = [" ".join(text.casefold().split()) for text in given or ()]
    answers: dict[str, list[float]] = defaultdict(list)
    for ballot in votes.ballots:
        is_candidate = (ballot.chances >= KEEP) & (ballot.evidence.own_exact > 0)
        for row in is_candidate.nonzero()[0].tolist():
            block = ballot.evidence.measures.block_nodes[row]
            if block.boxes or block.tag == "pre" or len(block.text) > 2 * lengths.stop:
                continue
            text = " ".join(element_text(block.element).split())
            if len(text) in lengths and (
                given is None or any(p in text.casefold() for p in patterns)
            ):
                html = f"<{block.tag}>{escape(text, quote=False)}</{block.tag}>"
                answers[html].append(ballot.answers[row] if given is None else 0)
    found = [html for html, chances in answers.items() if fmean(chances) < _MOST_CHANCE]
    return sorted(sorted(found, key=lambda html: (-len(answers[html]), html))[:_MOST_SNIPPETS])
