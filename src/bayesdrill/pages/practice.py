"""The practice page: several variants of each question, and each topic's lesson."""

from pathlib import Path

from bayesdrill.catalogue.topics import lesson_paths, topic_title
from bayesdrill.marking.schemes import SCHEMES
from bayesdrill.pages.content import Data, image_urls, markdown_html, variant_data
from bayesdrill.questions.bank import find_all
from bayesdrill.questions.lessons import read_lesson
from bayesdrill.questions.setting import UnfitForSchemeError
from bayesdrill.questions.variants import distinct_variants

# A formula is hard to type on a phone, so it is set as a choice.
_MARKED_BY_A_BROWSER = SCHEMES["plain"].keeping("number", "choice", "multi", "written")


def practice_question(name: str, *, size: int, seed: int, banks: tuple[Path, ...]) -> Data | str:
    """Its data, or why it cannot be set."""
    (entry,) = find_all([name], banks)
    try:
        variants = distinct_variants(entry, _MARKED_BY_A_BROWSER, seed, size)
    except UnfitForSchemeError:
        return f"{name} was left out, since a part has too few slips to become a choice."
    return {
        "id": entry.id,
        "topic": entry.topic,
        "title": entry.title,
        "level": entry.level,
        "variants": list(map(variant_data, variants)),
        "images": image_urls(variants),
    }


def practice_topic(topic: str, banks: tuple[Path, ...]) -> Data:
    """A topic's title, with its lesson if it has one."""
    data: Data = {"id": topic, "title": topic_title(topic, banks)}
    if path := lesson_paths(banks).get(topic):
        lesson = read_lesson(path)
        data["lesson"] = [{"title": x, "html": markdown_html(text)} for x, text in lesson.sections]
        data["images"] = image_urls([lesson])
    return data
