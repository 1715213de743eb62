import pytest

from collodb.sources.batch import ReadOptions
from collodb.sources.streams import sniff

TOKEN = "1\tWine\twine\tNOUN\t_\t_\t0\troot\t_\t_\n"


@pytest.mark.parametrize(
    ("head", "kind"),
    [
        ('id,"Text"\r\n1,red wine\r\n', "csv"),
        ("label\tbody\npos\tred wine\n", "tsv"),
        ('["red wine", "tea"]', "json"),
        ("<s>\nWines\tNNS\twine\n", "vertical"),
        ('<?xml version="1.0"?>\n<text id="a">\nRed\nwine\n</s>\n', "vertical"),
        ("<!-- saved -->\n<!DOCTYPE html><p>Red wine", "html"),
        ("<p>Red wine</p>", "html"),
        ("Sound, text, and image\n", "text"),
        ("text\nand more\n", "text"),
        ('["Red wine", she said]', "text"),
        ("<3 red wine", "text"),
    ],
)
def test_the_opening_tells_the_format(head, kind):
    assert sniff(head, ReadOptions()) == kind


def test_lines_do_not_make_prose_of_tokens():
    assert sniff(TOKEN, ReadOptions(lines=True)) == "conllu"
    assert sniff("<p>Red wine</p>", ReadOptions(lines=True)) == "lines"
