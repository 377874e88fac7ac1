"""All of a sitting's papers in one file."""

from collections.abc import Sequence
from concurrent.futures import BrokenExecutor, ProcessPoolExecutor
from contextlib import closing
from multiprocessing import get_context
from pathlib import Path

from bayesdrill.errors import BayesdrillError
from bayesdrill.folders import drafted

_MOST_BESIDE_THE_SOLVER = 500


def merge(papers: Sequence[Path], target: Path) -> None:
    """Every page is held in memory, so a large run gets a process that holds nothing else."""
    if len(papers) <= _MOST_BESIDE_THE_SOLVER:
        _merge(papers, target)
        return
    try:
        with ProcessPoolExecutor(1, get_context("spawn")) as pool:
            pool.submit(_merge, papers, target).result()
    except BrokenExecutor:
        raise BayesdrillError(
            f"The papers are issued, but {target} could not be finished. Run this command again."
        ) from None


def _merge(papers: Sequence[Path], target: Path) -> None:
    """Each paper starts on a fresh leaf, when printed on both sides."""
    from pypdfium2 import PdfDocument

    with closing(PdfDocument.new()) as merged:
        for path in papers:
            with closing(PdfDocument(path.read_bytes())) as paper:
                merged.import_pages(paper)
                if len(paper) % 2:
                    merged.new_page(*paper.get_page_size(0)).close()
        with drafted(target) as file:
            merged.save(file)
