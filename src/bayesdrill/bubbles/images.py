"""The pages of scanned files, as grey images of a bounded size."""

import math
import warnings
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import NamedTuple

from PIL import Image, UnidentifiedImageError
from pypdfium2 import PdfDocument, PdfiumError
from pypdfium2.raw import FPDF_PAGEOBJ_IMAGE

from bayesdrill.errors import BayesdrillError

MAX_FILE_BYTES = 500_000_000
MAX_PIXELS = 80_000_000
MAX_PAGES = 10_000

_PDF_SIDE, _LONGEST_SIDE = 2000, 2600
_TOO_MANY_PIXELS = f"It is over the limit of {MAX_PIXELS // 10**6} million pixels."


class UnreadableError(BayesdrillError):
    """One file or page cannot be read. The others still can."""


class ScannedPage(NamedTuple):
    path: Path
    number: int = 0
    """Its page in a PDF, or 0 for an image."""

    def __str__(self) -> str:
        return f"{self.path}, page {self.number}" if self.number else str(self.path)


def pages_of(path: Path) -> list[ScannedPage]:
    with _faults_named():
        if not path.is_file():
            raise UnreadableError("There is no such file.")
        if path.stat().st_size > MAX_FILE_BYTES:
            raise UnreadableError(f"It is over the limit of {MAX_FILE_BYTES // 10**6} MB.")
        with path.open("rb") as file:
            if b"%PDF-" not in file.read(1024):
                return [ScannedPage(path)]
        with closing(PdfDocument(path)) as pdf:
            if len(pdf) > MAX_PAGES:
                raise UnreadableError(f"It is over the limit of {MAX_PAGES:,} pages.")
            return [ScannedPage(path, k + 1) for k in range(len(pdf))]


def load_page(page: ScannedPage) -> Image.Image:
    with _faults_named():
        return _from_pdf(page) if page.number else _from_image(page.path)


def _from_pdf(source: ScannedPage) -> Image.Image:
    with closing(PdfDocument(source.path)) as pdf:
        page = pdf[source.number - 1]
        if any(
            math.prod(x.get_px_size()) > MAX_PIXELS for x in page.get_objects([FPDF_PAGEOBJ_IMAGE])
        ):
            raise UnreadableError(_TOO_MANY_PIXELS)
        bitmap = page.render(_PDF_SIDE / max(page.get_size()), grayscale=True)
        image: Image.Image = bitmap.to_pil().convert("L")
        return image


def _from_image(path: Path) -> Image.Image:
    with Image.open(path, formats=["JPEG", "PNG"]) as file:
        if math.prod(file.size) > MAX_PIXELS:
            raise UnreadableError(_TOO_MANY_PIXELS)
        shrink = max(1.0, max(file.size) / _PDF_SIDE)
        file.draft("L", (math.ceil(file.width / shrink), math.ceil(file.height / shrink)))
        image = _grey(file)
    return image.reduce(math.ceil(max(image.size) / _LONGEST_SIDE))


def _grey(image: Image.Image) -> Image.Image:
    if image.mode == "I;16":
        return image.point(lambda level: level / 256).convert("L")
    if not image.has_transparency_data:
        return image.convert("L")
    paper, layer = Image.new("L", image.size, 255), image.convert("RGBA")
    paper.paste(layer, mask=layer)
    return paper


@contextmanager
def _faults_named() -> Iterator[None]:
    try:
        # Pillow's warnings are about damaged metadata, or about a size that is refused here.
        with warnings.catch_warnings(action="ignore"):
            yield
    except Image.DecompressionBombError:
        raise UnreadableError(_TOO_MANY_PIXELS) from None
    except UnidentifiedImageError:
        raise UnreadableError("It is not a PDF, PNG or JPEG file. Save it as one.") from None
    except PdfiumError:
        raise UnreadableError("The PDF is damaged, or needs a password.") from None
    except (OSError, SyntaxError, ValueError) as error:
        raise UnreadableError(f"It cannot be opened: {error}.") from None
