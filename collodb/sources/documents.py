"""The text of a file that is one document. Each format's libraries load when it is met."""

from collodb.sources.batch import ReadOptions
from collodb.sources.decoding import decode
from collodb.sources.limits import check_size


def document_text(content: bytes, kind: str, options: ReadOptions) -> str:
    text = decode(content, options) if kind == "text" else _extract(content, kind, options)
    check_size(len(text))
    return text


def _extract(content: bytes, kind: str, options: ReadOptions) -> str:
    if kind == "pdf":
        from collodb.sources.pdf import pdf_text

        return pdf_text(content)
    if kind == "docx":
        from collodb.sources.word import docx_text

        return docx_text(content)
    if kind == "epub":
        from collodb.sources.epub import epub_text

        return epub_text(content)
    if kind in ("srt", "vtt"):
        from collodb.sources.subtitles import subtitle_text

        return subtitle_text(decode(content, options))
    from collodb.sources import trees

    if kind == "xml":
        return trees.xml_text(decode(content, options) if options.encoding else content)
    if kind == "html":
        return trees.html_text(trees.page_source(content, options), "page")
    return trees.markdown_text(decode(content, options))
