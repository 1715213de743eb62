import time

import pytest

from collodb.sources.markup import plain_field


@pytest.mark.parametrize(
    ("field", "text"),
    [
        ("Fish &amp; chips &lt;3 &#233;&#x21; &amp;amp; R&amp;D;", "Fish & chips <3 é! & R&D;"),
        ('mar<B>ket</B> <a href="a>b" hidden>day</a><br /><br/>next', "market day\n\nnext"),
        ("<li>a</li>b<!-- c --><style>p {}</style>", "\n\na\n\nb\n\n"),
        ("wine<sup><a href=#n>[1]</a></sup> 1<sup>st</sup>", "wine 1st"),
        ("a<o:p></o:p>b", "a  b"),
        ('a <a download href="x"target="y">b</a><br/ >c <a href="http://cut', "a b\nc "),
        ("<![CDATA[fish &amp chips&nbsp", "fish & chips\xa0"),
        ("good&lt;br /&gt;&lt;i&gt;fish &amp;amp;&lt;/i&gt;", "good\nfish &"),
        ("<code>&lt;b&gt;x&lt;/b&gt;</code>", "<b>x</b>"),
        ("wine<sup>b</sup> 1<sup>er</sup> XIX<sup>e</sup>", "wine 1er XIXe"),
        ("&lt;p&gt; stays", "<p> stays"),
    ],
)
def test_markup_goes(field, text):
    assert plain_field(field) == text


@pytest.mark.parametrize(
    "text",
    ["x < y > z", "a<b and c>d", "List<int>", "<ann@example.org>", "R&D; ?a=1&copy=2", "<!-- open"],
)
def test_text_stays(text):
    assert plain_field(text) == text


@pytest.mark.parametrize(
    "piece", ["<!--", "<script>", '<a x=" y="', "&amp;", "<sup>1", "<a ", "&lt;a"]
)
def test_unclosed_markup_takes_linear_time(piece):
    began = time.process_time()
    plain_field(piece * 30_000)
    assert time.process_time() - began < 2
