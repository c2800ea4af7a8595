"""Finds recurring passages that no selector tells from the text around them."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from html import escape
from typing import TYPE_CHECKING

from ..page.tree import element_text
from .evidence import Evidence

if TYPE_CHECKING:
    from ..options import LearnOptions

# Repetition alone does not condemn a paragraph: manuals repeat their cautions too.
_PATTERNS = (
    "all rights reserved|copyright|©|privacy policy|terms of use|terms of service|"
    "terms and conditions|we use cookies|uses cookies|cookie policy|subscribe|newsletter|"
    "sign up for|follow us|share this|contact us|affiliate|advertis|sponsored|powered by|"
    "was this page helpful|edit this page|support our|donate|free trial|"
    "alle rechte|datenschutz|abonnier|tous droits|abonnez|suivez-nous|derechos reservados|"
    "suscríb|síguenos|direitos reservados|inscreva-se|diritti riservati|iscriviti|"
    "все права|подписывайтесь|подпишитесь|版权所有|版權所有|免责声明|关注我们|無断転載|무단 전재|"
    "جميع الحقوق|כל הזכויות"
).split("|")
_MOST_SNIPPETS = 200


def snippets(sample: Sequence[Evidence], options: LearnOptions) -> list[str]:
    given = options.boilerplate_patterns
    patterns = [
        " ".join(text.casefold().split()) for text in (_PATTERNS if given is None else given)
    ]
    lengths = range(options.min_snippet_text_length, options.max_snippet_text_length + 1)
    counts: Counter[str] = Counter()
    for each in sample:
        found = set()
        skip_to = -1
        for box in each.boxes:
            if box in each.removed:
                skip_to = max(skip_to, box.end)
            is_passage = box.index > skip_to and box.recurring and box.size == box.own_size
            if is_passage and box.tag != "pre":
                text = " ".join(element_text(box.element).split())
                if len(text) in lengths and any(part in text.casefold() for part in patterns):
                    found.add(f"<{box.tag}>{escape(text, quote=False)}</{box.tag}>")
        counts.update(found)
    return sorted(sorted(counts, key=lambda html: (-counts[html], html))[:_MOST_SNIPPETS])
