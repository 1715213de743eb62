"""The text of Word files, Transitional or Strict."""

from typing import Any

from collodb.sources.archives import open_package, read_part
from collodb.sources.limits import Unreadable
from collodb.sources.markup import FOOTNOTE_MARK
from collodb.sources.trees import local_name, parse_xml

_CHARACTERS = {"tab": "\t", "ptab": "\t", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}


def docx_text(content: bytes) -> str:
    with open_package(content, "docx") as package:
        links = parse_xml(read_part(package, "_rels/.rels"))
        parts = [link.get("Target", "") for link in links if _is_main(link)]
        root = parse_xml(read_part(package, parts[0].lstrip("/"))) if parts else links
    if local_name(root) != "document":
        raise Unreadable("it is not a Word document. Save it again as docx.")
    w = root.tag.removesuffix("document")
    # A text box is stored twice, and moved text at both its places. Ruby is a reading aid.
    for copy in list(root.iter("{*}Fallback", f"{w}moveFrom", f"{w}del", f"{w}rt")):
        copy.clear()
    paragraphs, initial = [], ""
    for paragraph in root.iter(f"{w}p"):
        runs = (r for r in paragraph.iter(f"{w}r") if next(r.iterancestors(f"{w}p")) is paragraph)
        text = initial + "".join(_run_text(run, w) for run in runs)
        # A drop cap is a paragraph of its own, before the rest of its word.
        initial = text if _setting(paragraph, w, "pPr", "framePr", "dropCap") != "none" else ""
        if not initial and text.strip():
            paragraphs.append(text)
    return "\n\n".join(filter(None, [*paragraphs, initial]))


def _is_main(link: Any) -> bool:
    return link.get("Type", "").endswith("/officeDocument")


def _setting(element: Any, w: str, group: str, name: str, attribute: str) -> str:
    found = element.find(f"{w}{group}/{w}{name}")
    return "none" if found is None else found.get(w + attribute, "none")


def _run_text(run: Any, w: str) -> str:
    hidden = run.find(f"{w}rPr/{w}vanish")
    if hidden is not None and hidden.get(f"{w}val") not in ("0", "false", "off"):
        return ""
    text = "".join(
        (part.text or "") if part.tag == f"{w}t" else _CHARACTERS.get(local_name(part), "")
        for part in run
    )
    is_mark = FOOTNOTE_MARK.fullmatch(text) and (
        _setting(run, w, "rPr", "vertAlign", "val") == "superscript"
        or _setting(run, w, "rPr", "rStyle", "val").endswith("noteReference")
    )
    return " " * text.endswith(" ") if is_mark else text
