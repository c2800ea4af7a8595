"""The explain report: a page with its kept and removed regions, beside its Markdown."""

from .document import explain

__all__ = ["explain"]
