"""The class report: what to reteach, how the test behaved, and the rank list."""

import math
from collections import Counter
from collections.abc import Sequence

from bayesdrill.errors import counted, printable
from bayesdrill.marking.grading import Grading
from bayesdrill.marking.item_analysis import Analysis
from bayesdrill.marking.key import question_of
from bayesdrill.marking.outputs import key_text, shown
from bayesdrill.marking.places import holder_of
from bayesdrill.marking.reteaching import OUTCOMES, item_reviews, rank_list
from bayesdrill.render.feedback import text_html
from bayesdrill.render.html import html_page, with_images
from bayesdrill.render.slips import slip_markdown

_MOST_SLIPS = 6
_MOST_BARS = 20


def class_report(grading: Grading, analysis: Analysis) -> bytes:
    page = html_page(
        "class_report",
        heading=f"{printable(grading.key.title) or 'Marks'}: class report",
        footer="",
        grading=grading,
        totals=analysis.totals,
        items=analysis.items,
        reviews=item_reviews(grading.scripts, analysis),
        outcomes=OUTCOMES,
        ranks=list(rank_list(grading.scripts)),
        out_of=max(script.out_of for script in grading.scripts),
        in_doubt=sum(bool(script.doubt) for script in grading.scripts),
        waiting=sum(len(script.pending) for script in grading.scripts),
        bars=_bars([float(script.total) for script in grading.scripts], grading),
        notices=list(map(printable, grading.notices)),
        text=text_html,
        slip_markdown=slip_markdown,
        most_slips=_MOST_SLIPS,
        question_of=question_of,
        key_text=key_text,
        holder_of=holder_of,
        printable=printable,
        shown=shown,
        counted=counted,
        figure=lambda x: "–" if x is None else f"{x:.2f}".replace("-", "−"),
    )
    return with_images(page, grading.key.images).encode()


def _bars(totals: Sequence[float], grading: Grading) -> list[tuple[str, int]]:
    """Each band of totals, from its lower end up to the next band's, with its count."""
    low, high = min(0, *totals), float(max(script.out_of for script in grading.scripts))
    widths = (size * 10**power for power in range(9) for size in (1, 2, 5))
    width = next(one for one in widths if (high - low) / one < _MOST_BARS)
    counts = Counter(math.floor(total / width + 1e-9) for total in totals)
    bands = range(math.floor(low / width), math.floor(high / width) + 1)
    return [(str(band * width).replace("-", "−"), counts[band]) for band in bands]
