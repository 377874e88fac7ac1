"""A blueprint's logo, and the copy of it that is kept beside the blueprint as it was issued."""

import io
from pathlib import Path
from urllib.parse import quote

from bayesdrill.prose.images import ImageError, image_digest, load_image

# Every paper holds a copy. This is over 350 pixels to the inch as it is printed.
_MOST_PIXELS = (600, 320)
_PNG = b"\x89PNG"


def read_logo(folder: Path, written: object, kept_in: Path | None = None) -> bytes:
    """As PNG or JPEG. If the file has gone, the copy that is `kept_in` an issued exam serves."""
    if not isinstance(written, str):
        raise ImageError("logo: It needs the name of a file, in quotation marks.")
    path = folder / written.replace("\\", "/")
    if not path.is_file():
        path = min(kept_in.glob("logo-*"), default=path) if kept_in else path
    if not path.is_file():
        raise ImageError(
            f"There is no logo {written[:200]!r}. Put a PNG, JPEG or SVG file beside the "
            "blueprint, and give its name."
        )
    path = path.resolve()
    return _reduced(load_image(path.parent, quote(path.name))[1])


def logo_name(logo: bytes) -> str:
    return f"logo-{image_digest(logo)[:8]}.{'png' if logo.startswith(_PNG) else 'jpeg'}"


def _reduced(picture: bytes) -> bytes:
    """One that is small enough stays as it is, so the kept copy reads back unchanged."""
    from PIL import Image

    image, output = Image.open(io.BytesIO(picture)), io.BytesIO()
    if image.width <= _MOST_PIXELS[0] and image.height <= _MOST_PIXELS[1]:
        return picture
    # Converting 16-bit grey would clip it to white.
    eight_bit = image.point(lambda x: x / 256) if image.mode.startswith("I") else image
    small = eight_bit.convert("RGBA" if image.has_transparency_data else "RGB")
    small.thumbnail(_MOST_PIXELS, Image.Resampling.LANCZOS)
    small.save(output, "PNG" if picture.startswith(_PNG) else "JPEG", quality=90)
    return output.getvalue()
