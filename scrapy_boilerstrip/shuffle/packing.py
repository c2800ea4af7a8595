"""Compresses the pages and the removals that go from one stage to the next."""

from zstandard import compress, decompress, frame_content_size


def packed(text: str) -> bytes:
    return compress(text.encode(errors="surrogatepass"))


def unpacked(data: bytes) -> str:
    return decompress(data).decode(errors="surrogatepass")


def unpacked_size(data: bytes) -> int:
    return frame_content_size(data)
