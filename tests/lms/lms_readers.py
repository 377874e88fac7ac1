"""Moodle's and Canvas's marking of an imported package. Nothing here comes from bayesdrill."""

import base64
import html
import re
import zipfile
from dataclasses import dataclass, field
from decimal import Decimal
from xml.etree import ElementTree

FRACTIONS = {0, 100}
GAP = re.compile(r"\{(\d+):(NUMERICAL|MULTICHOICE_V):(.*?)(?<!\\)\}", re.DOTALL)
ALTERNATIVE = re.compile(r"(=|%0%)(.+?)(?:(?<![\\&])#(.*))?", re.DOTALL)
PNG = b"\x89PNG"


@dataclass
class ReadGap:
    marks: Decimal
    ranges: list = field(default_factory=list)
    """(low, high, score, feedback), where the first match wins."""
    options: list = field(default_factory=list)
    """(text, score, feedback)"""
    places: int | None = None

    def respond(self, typed):
        value = Decimal(typed) if self.places is None else round(Decimal(typed), self.places)
        hits = ((score, why) for low, high, score, why in self.ranges if low <= value <= high)
        return next(hits, (0, ""))


@dataclass
class ReadItem:
    text: str
    solution: str
    gaps: list


def read_moodle(path):
    pools = {}
    for question in ElementTree.parse(path).getroot():
        if question.get("type") == "category":
            pool = pools.setdefault(question.findtext("category/text").split("/", 3)[3], [])
            continue
        for holder in (question.find("questiontext"), question.find("generalfeedback")):
            files = {x.get("name"): base64.b64decode(x.text) for x in holder.iter("file")}
            assert set(re.findall(r'@@PLUGINFILE@@/([^"]+)', holder.findtext("text"))) == set(files)
            assert all(data.startswith(PNG) for data in files.values())
        text = question.findtext("questiontext/text")
        is_cloze = question.get("type") == "cloze"
        gaps = [*map(_cloze_gap, GAP.finditer(text))] if is_cloze else [_whole_gap(question)]
        assert sum(gap.marks for gap in gaps) == Decimal(question.findtext("defaultgrade"))
        pool.append(ReadItem(GAP.sub("", text), question.findtext("generalfeedback/text"), gaps))
    return pools


def _cloze_gap(found):
    gap = ReadGap(Decimal(found[1]))
    for alternative in found[3].split("~"):
        sign, *texts = ALTERNATIVE.fullmatch(alternative).groups("")
        text, why = (html.unescape(x).replace("\\}", "}").replace("\\#", "#") for x in texts)
        if found[2] == "NUMERICAL":
            centre, tolerance = map(Decimal, text.split(":"))
            gap.ranges.append((centre - tolerance, centre + tolerance, 100 * (sign == "="), why))
        else:
            gap.options.append((text, 100 * (sign == "="), why))
    return gap


def _whole_gap(question):
    gap = ReadGap(Decimal(question.findtext("defaultgrade")))
    for answer in question.iter("answer"):
        text, why = answer.findtext("text"), answer.findtext("feedback/text")
        score = int(answer.get("fraction"))
        assert score in FRACTIONS
        if question.get("type") == "numerical":
            centre, tolerance = Decimal(text), Decimal(answer.findtext("tolerance"))
            gap.ranges.append((centre - tolerance, centre + tolerance, score, why))
        else:
            assert question.findtext("single") == "true"
            gap.options.append((text, score, why))
    return gap


def read_canvas(path):
    with zipfile.ZipFile(path) as archive:
        files = {name: archive.read(name) for name in archive.namelist()}
    manifest = ElementTree.fromstring(files.pop("imsmanifest.xml"))
    assert {x.get("href") for x in manifest.iterfind(".//{*}file")} == set(files)
    name = manifest.find(".//{*}resource[@type='imsqti_xmlv1p2']").get("identifier")
    assert ElementTree.fromstring(files[f"{name}/assessment_meta.xml"]).get("identifier") == name
    quiz = ElementTree.fromstring(files[f"{name}/{name}.xml"])
    assert quiz.tag == "{http://www.imsglobal.org/xsd/ims_qtiasiv1p2}questestinterop"
    idents = [x.get("ident") for x in quiz.iter() if x.tag.endswith(("}item", "}section"))]
    assert len(set(idents)) == len(idents)
    for text in (x.text or "" for x in quiz.iterfind(".//{*}mattext")):
        for source in re.findall(r'<img src="([^"]+)', text):
            assert files[source.removeprefix("%24IMS-CC-FILEBASE%24/")].startswith(PNG)
    pools = {}
    for group in quiz.iterfind(".//{*}section/{*}section"):
        assert group.findtext(".//{*}selection_number") == "1"
        marks = Decimal(group.findtext(".//{*}points_per_item"))
        pools[group.get("title")] = [_canvas_item(x, marks) for x in group.iterfind("{*}item")]
    return pools


def _canvas_item(item, marks):
    gap = ReadGap(marks, places=4)
    notes = {x.get("ident"): x.findtext(".//{*}mattext") for x in item.iterfind("{*}itemfeedback")}
    assert {x.get("linkrefid") for x in item.iterfind(".//{*}displayfeedback")} == set(notes)
    conditions = item.findall(".//{*}respcondition")
    right = {x.findtext(".//{*}varequal") for x in conditions if x.findtext("{*}setvar") == "100"}
    for label in item.iterfind(".//{*}render_choice/{*}response_label"):
        ident = label.get("ident")
        text = label.findtext(".//{*}mattext")
        gap.options.append((text, 100 * (ident in right), notes.get(f"{ident}_fb", "")))
    # Canvas takes every range as a right answer, whatever score it is given.
    for ends in (x for x in conditions if x.find(".//{*}vargte") is not None):
        low, high = ends.findtext(".//{*}vargte"), ends.findtext(".//{*}varlte")
        assert re.fullmatch(r"(-?\d+\.\d+ ?){2}", f"{low} {high}")
        gap.ranges.append((Decimal(low), Decimal(high), 100, ""))
    solution = notes["general_fb"] + notes.get("general_incorrect_fb", "")
    return ReadItem(item.findtext("{*}presentation/{*}material/{*}mattext"), solution, [gap])
