"""Data for `browser/packed.js`. A page opened from disk may not fetch, but it may load a script."""

import base64
import zlib


def packed(content: bytes) -> bytes:
    return b'document.currentScript.packed = "%s";\n' % base64.b64encode(zlib.compress(content))
