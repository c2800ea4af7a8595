"""Writes docs/features.md from the lists that the networks' inputs come from."""

from pathlib import Path

from scrapy_boilerstrip.engine.content.model import FEATURES

CARD = Path(__file__).parent.parent / "docs" / "features.md"
_INTRODUCTION = """# The model's features

`python -m training.card` writes this page from the code. [`explain`](fixing.md#see-why) cites these
names. Where a feature has variants, each is one input.

| Word | Meaning |
| --- | --- |
| new | Said of text that does not recur in the site's sample |
| prose | New text outside links, beyond the length of a label |
| running text | Prose outside teasers |
| core | The box with the densest running text |
| wrapper | The smallest box around a block that holds other text too |
| level | A step from a box to a smaller one inside it; a box that only wraps another is none |
| branch | The widest box around it that holds neither the core nor the headline |
| section | The widest box around it with under two fifths of the page's new text |
| holder | The nearest box around a picture that holds kept text |
"""


def card() -> str:
    sections = [_INTRODUCTION]
    for network, features in FEATURES.items():
        rows = "".join(
            f"| {group} | {feature.name} | {feature.meaning} | {', '.join(feature.variants)} |\n"
            for group, members in features.groups.items()
            for feature in members
        )
        head = "| Group | Name | Meaning | Variants |\n| --- | --- | --- | --- |\n"
        sections.append(f"## Of a {network}: {len(features.columns)} inputs\n\n{head}{rows}")
    return "\n".join(sections)


def write() -> None:
    CARD.write_text(card(), encoding="utf-8")


if __name__ == "__main__":
    write()
