"""The rate of a batch in one process and on two workers, their start included."""

import time
from statistics import median

from scrapy_boilerstrip import convert_many

from .pages import page


def main():
    pages = [page(number) for number in range(2000)]
    rates = {0: [], 2: []}
    for _ in range(5):
        for workers, found in rates.items():
            start = time.perf_counter()
            convert_many(pages, workers=workers)
            found.append(len(pages) / (time.perf_counter() - start))
    alone, pooled = map(median, rates.values())
    print(
        f"one process {alone:.0f} pages/s, two workers {pooled:.0f} pages/s: x{pooled / alone:.2f}"
    )


if __name__ == "__main__":
    main()
