"""Compresses the pages and the removals that go from one stage to the next."""

from zstandard import ZstdCompressor, ZstdError, decompress, frame_content_size

from ..base.errors import RemovalsError


def packed(text: str) -> bytes:
    return ZstdCompressor(write_checksum=True).compress(text.encode(errors="surrogatepass"))


def unpacked(data: bytes) -> str:
    try:
        return decompress(data).decode(errors="surrogatepass")
    except ZstdError as error:
        raise RemovalsError(f"a file of an earlier stage is damaged: {error}") from None


def unpacked_size(data: bytes) -> int:
    return frame_content_size(data)
