"""The text of a file that is one document."""

from collodb.sources.batch import ReadOptions
from collodb.sources.decoding import decode
from collodb.sources.limits import check_size


def document_text(content: bytes, kind: str, options: ReadOptions) -> str:
    if kind == "text":
        return decode(content, options)
    if kind in ("pdf", "docx"):
        from collodb.sources import office

        text = office.pdf_text(content) if kind == "pdf" else office.docx_text(content)
    else:
        from collodb.sources import trees

        if kind == "xml":
            content = decode(content, options).encode() if options.encoding else content
            text = trees.xml_text(content, options.encoding)
        else:
            extract = trees.html_text if kind == "html" else trees.markdown_text
            text = extract(decode(content, options))
    check_size(len(text))
    return text
