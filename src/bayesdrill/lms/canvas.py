"""A Canvas QTI 1.2 package: one quiz, which draws an item from each pool."""

import hashlib
import io
import zipfile
from collections.abc import Sequence
from decimal import Decimal

from bayesdrill.lms.items import in_folder
from bayesdrill.lms.pools import Pool
from bayesdrill.prose.images import all_images
from bayesdrill.render.templating import new_environment


def canvas_zip(title: str, pools: Sequence[Pool]) -> bytes:
    items = [item for pool in pools for item in pool.items]
    pictures = all_images(item.files for item in items)
    # Canvas replaces a quiz that has the same identifier, so it follows from the contents.
    contents = repr([title, *((item.name, item.stem, item.gaps) for item in items)])
    quiz = f"q{hashlib.sha256(contents.encode()).hexdigest()[:20]}"
    names = {
        "imsmanifest.xml": "manifest",
        f"{quiz}/{quiz}.xml": "quiz",
        f"{quiz}/assessment_meta.xml": "settings",
    }
    files = {
        name: _ENVIRONMENT.get_template(f"lms/canvas_{template}.xml")
        .render(title=title, quiz=quiz, pools=pools, pictures=pictures)
        .encode()
        for name, template in names.items()
    }
    output = io.BytesIO()
    with zipfile.ZipFile(output, "w") as archive:
        for name, content in (files | {f"images/{k}": png for k, png in pictures.items()}).items():
            archive.writestr(zipfile.ZipInfo(name), content, zipfile.ZIP_DEFLATED)
    return output.getvalue()


def _with_point(number: Decimal) -> str:
    text = f"{number:f}"
    return text if "." in text else f"{text}.0"


_ENVIRONMENT = new_environment()
_ENVIRONMENT.filters |= {"with_point": _with_point, "in_folder": in_folder}
