"""The explain report: a page with its kept and removed regions, beside its Markdown."""
