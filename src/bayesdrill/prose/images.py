"""A question's image files, as PNG or JPEG under names that follow from their contents."""

import hashlib
import io
import re
from collections.abc import Iterable, Mapping
from functools import lru_cache
from pathlib import Path
from urllib.parse import unquote
from xml.etree.ElementTree import ParseError, fromstring

from bayesdrill.errors import BayesdrillError

Images = Mapping[str, bytes]

# A file's own name might give the answer away, and digits would pass for a question's numbers.
STORED_NAME = re.compile(r"[a-p]{20}\.(?:png|jpeg)")
_AS_LETTERS = str.maketrans("0123456789", "ghijklmnop")

MOST_BYTES = 2_000_000
MOST_PIXELS = 25_000_000

_NO_IMAGE = "is not a PNG, JPEG or SVG image, or it is damaged"
_EXIF_ORIENTATION = 0x0112
_DRAWING = """#set page(width: auto, height: auto, margin: 0pt, fill: white)
#context {
  let drawing = image.with(bytes(sys.inputs.svg), format: "svg")
  let (width, height) = measure(drawing())
  drawing(width: width * calc.min(3, 1600pt / calc.max(width, height)))
}"""


class ImageError(BayesdrillError):
    """An image that a question may not include."""


def image_path(folder: Path, written: str) -> Path:
    if re.match(r"[a-zA-Z][\w+.-]+:|//", written):
        raise ImageError(
            f"The image {written[:60]} is a URL. Save it in the question's folder, and give the "
            "name of that file."
        )
    path = (folder / unquote(written).replace("\\", "/")).resolve()
    if not path.is_relative_to(folder.resolve()):
        raise ImageError(f"The image {written} is outside the question's folder. Copy it there.")
    if not path.is_file():
        raise ImageError(f"There is no image {written!r} in the question's folder.")
    if path.stat().st_size > MOST_BYTES:
        raise ImageError(
            f"The image {written} is over the limit of {MOST_BYTES // 10**6} MB. Save it smaller."
        )
    return path


def load_image(folder: Path, written: str) -> tuple[str, bytes]:
    """Its stored name and its contents."""
    data = image_path(folder, written).read_bytes()
    try:
        return _stored(data)
    except ImageError as error:
        raise ImageError(f"The image {written} {error}.") from None


def image_digest(data: bytes) -> str:
    # Copying an SVG file to Windows may change its line endings.
    return hashlib.sha256(data.replace(b"\r\n", b"\n")).hexdigest()[:20].translate(_AS_LETTERS)


def all_images(groups: Iterable[Images]) -> dict[str, bytes]:
    return {name: data for images in groups for name, data in images.items()}


def pixel_size(data: bytes) -> tuple[int, int]:
    from PIL import Image

    return Image.open(io.BytesIO(data)).size


@lru_cache(maxsize=64)
def _stored(data: bytes) -> tuple[str, bytes]:
    is_raster = data.startswith((b"\x89PNG", b"\xff\xd8"))
    picture = _upright(data) if is_raster else _drawn(data)
    suffix = "png" if picture.startswith(b"\x89") else "jpeg"
    return f"{image_digest(data)}.{suffix}", picture


def _upright(data: bytes) -> bytes:
    """A camera may store a photograph on its side, and not every output would turn it."""
    from PIL import ImageOps, JpegImagePlugin, PngImagePlugin

    is_png = data.startswith(b"\x89")
    reader = PngImagePlugin.PngImageFile if is_png else JpegImagePlugin.JpegImageFile
    try:
        image = reader(io.BytesIO(data))
        if image.width * image.height > MOST_PIXELS:
            raise ImageError(f"has over {MOST_PIXELS // 10**6} million pixels. Save it smaller")
        image.load()
        if image.getexif().get(_EXIF_ORIENTATION, 1) == 1 and image.mode != "CMYK":
            return data
        turned, output = ImageOps.exif_transpose(image), io.BytesIO()
        (turned if is_png else turned.convert("RGB")).save(output, image.format, quality=90)
    except (OSError, SyntaxError, ValueError):
        raise ImageError(_NO_IMAGE) from None
    return output.getvalue()


def _drawn(data: bytes) -> bytes:
    """An SVG file may hold scripts, so only a picture of it reaches any page."""
    import typst

    try:
        for element in fromstring(data).iter():
            tag = element.tag.rpartition("}")[2]
            links = [x for name, x in element.items() if name.endswith("href") and tag != "a"]
            if tag == "foreignObject" or not all(x.startswith(("#", "data:")) for x in links):
                raise ImageError("holds HTML or refers to another file. Save it as a PNG")
        png = typst.compile(
            _DRAWING.encode(),
            format="png",
            ppi=72,
            ignore_system_fonts=True,
            sys_inputs={"svg": data.decode("utf-8-sig")},
        )
    except (ParseError, LookupError, ValueError, typst.TypstError):
        raise ImageError(_NO_IMAGE) from None
    assert isinstance(png, bytes)
    return png
