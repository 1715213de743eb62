import base64
import random
import time

import pyarrow as pa
import pytest
import reference

from collodb.errors import UsageError
from collodb.text import languages, spelling
from collodb.text.encoding import encode, phrase_keys, readings
from collodb.text.texts import Texts
from collodb.text.tokenizer import Tokenizer

PLAIN = Tokenizer(False, None, None)


def read(text, keep_case=False, normalize=None, language=None):
    """Sentences with ¶ between them, and | for a boundary inside one."""
    encoded = encode(Texts.of([text.encode()]), Tokenizer(keep_case, normalize, language))
    keys = [key or "|" for key in encoded.vocabulary.take(encoded.words).to_pylist()]
    assert "".join(encoded.sentences.to_pylist()) == text + "\n\n"
    spans = zip(encoded.offsets, encoded.offsets[1:], strict=False)
    return " ¶ ".join(found for a, b in spans if (found := " ".join(keys[a:b]).strip("| ")))


WORDS = {
    "One two. Three, four": "one two ¶ three | four",
    "The U.S.-led force, e.g. this P.O.Box": "the u.s.-led force | e.g. this p.o. box",
    "See https://a.org/b?c=1&d, or me@a.co.uk.": "see https://a.org/b?c=1&d | or me@a.co.uk",
    "rock--paper and well-known 'quotes'": "rock | paper and well-known | quotes",
    "3.14 and 1,000 but a,b": "3.14 and 1,000 but a | b",
    "ice_cream __init__ _so_ good": "ice_cream | init | | so | good",
    "a\n \nb\r\n\r\nc\n\u00a0\nd \u00a0\ne\r\nf": "a ¶ b ¶ c ¶ d e f",
    "ＡＢＣ１ İstanbul Straße ΟΔΟΣ ﬁne cafe\u0301": "abc1 istanbul straße οδος fine café",
    "zero\u200bwidth \ufeffmark left\u200e right": "zero width mark left right",
    "nul\0byte and \x1b[31mred\x1b[0m ink": "nul | byte and red ink",
    "good 👍🏽 night ❤️ all": "good | night | all",
    "x" * 129 + " " + "y" * 128: "y" * 128,
    "": "",
}
SYMBOLS = {
    "R&D at AT&T, S&P500 r&d B&Bs ATT&CK": "r&d at at&t | s&p500 r&d b&bs att&ck",
    "fish&chips, R & D, a=1&b=2": "fish | chips | r | d | a | 1 | b | 2",
    "C++ C++11 C++-style C# F#'s code": "c++ c++11 c++-style c# f#'s code",
    "a++b, x + y, 2+2, item# 4": "a | b | x | y | 2 | 2 | item | 4",
    ".NET and ASP.NET or Node.js": ".net and asp.net or node.js",
    "the end.Net income...net": "the end | net income | net",
    "#Cycling @cycling @_x cycling (#é)": "#cycling @cycling @_x cycling | #é",
    "# Title #1 ##x page#top 3 @ 5": "title | 1 | x page | top 3 | 5",
    "Lehrer:innen Bürger*innen Autor*in jede:r": "lehrer:innen bürger*innen autor*in jede:r",
    "note:in *innen* Grund: innen": "note | in | innen | grund | innen",
    "#100days @2pac #1st ＃tag #東京タワー は#1": "#100days @2pac | 1st #tag #東京タワー は | 1",
    ".Net Core C#9 R＆D": ".net core c#9 r&d",
    "Pilot:in Zeug*in Lehrer/-innen außen/innen": "pilot:in zeug*in lehrer/-innen außen | innen",
    "בֵּית־סֵפֶר": "בית-ספר",
    'ארה"ב ארה״ב מנכ"לית': "ארה״ב ארה״ב מנכ״לית",
    'ב"הארץ" ו"לא" כן': "ב | הארץ | ו | לא | כן",
    "stock market¹ fell.²³ Then km² x² CO₂": "stock market fell ¶ then km² x² co₂",
    "اللُّغَةُ اللغـــة آمن שָׁלוֹם हिंदी": "اللغة اللغة آمن שלום हिंदी",
}
POINTS = {
    "In the U.S. The U.S. Army left at 5 p.m. It did": (
        "in the u.s. ¶ the u.s. army left at 5 p.m. ¶ it did"
    ),
    "Dr. Reed of St. Louis has E. coli": "dr reed of st louis has e coli",
    "MR. J. R. Doe, M. Le Pen, st. louis": "mr j r doe | m le pen | st louis",
    "Mr.\u00a0Smith and Mrs.\nJones": "mr smith and mrs jones",
    "So did I. Then vitamin C. The end": "so did i ¶ then vitamin c ¶ the end",
    "On Main St. It rained on Dr. He": "on main st ¶ it rained on dr he",
    "Ask the Dr.\n\nReed left": "ask the dr ¶ reed left",
    "Acme Inc. said so of Acme Inc. Shares fell": "acme inc said so of acme inc ¶ shares fell",
    "No. 10 said no. Nobody saw art. so": "no 10 said no ¶ nobody saw art ¶ so",
    "E.coli in St.Louis, a Ph.D. student, the end.Then": (
        "e coli in st louis | a ph.d. student | the end | then"
    ),
    "Vitamin D. Doctors and X. Nobody but T. May": "vitamin d ¶ doctors and x ¶ nobody but t may",
    "a b. c d": "a b ¶ c d",
}
ACRONYMS = {
    "The US economy and US IT staff tell us": "the US economy and US IT staff tell us",
    "WHO Warns Of Flu, says US NATO envoy": "WHO warns of flu | says US nato envoy",
    "WHO WE ARE\n\nIT IS 1999": "who we are ¶ it is 1999",
    "ABOUT US\nWe sell hats, so JOIN US now": "about us we sell hats | so join us now",
    "he said GIVE IT TO ME, and is NOT happy": "he said give it to me | and is not happy",
    "The EU and the UN are at MIT": "the eu and the un are at mit",
    "Sie forscht am MIT und ist nicht hier": "sie forscht am MIT und ist nicht hier",
    "Read the WHO COVID report": "read the WHO covid report",
    "New WHO COVID rules, but WHO CARES": "new WHO covid rules | but who cares",
    "Who's read WHO's and the US’s plans": "who's read WHO's and the US's plans",
    "WHO's THERE": "who's there",
    "US経済": "US 経済",
}
WRAPS = {
    "renew-\nable govern- \r\n  ment soft\u00ad\nly RENEW-\nABLE": (
        "renewable government softly renewable"
    ),
    "Co-operate, or co-\noperate": "co-operate | or co-operate",
    "anti-\nAmerican covid-\n19 mother-in-\nlaw": "anti-american covid-19 mother-in-law",
    "pre-\nand post, a -\nb, c--\nd, e-\n\nf": "pre | and post | a | b | c | d | e ¶ f",
    "この図書\n館には東京タワー\r\nはTokyo2020": "この 図書館 に は 東京タワー は tokyo2020",
    "a-\u00a0\nb c-\n\u00a0d": "a | b c | d",
    "図書\n\n館 図書 館": "図書 ¶ 館 図書 館",
    "> the board\n> meeting\n>\n> next\n>> deep\n>> down": ("the board meeting ¶ next ¶ deep down"),
    "my reply\n> your mail\nand x\n > y": "my reply ¶ your mail ¶ and x | y",
    ": at home": "at home",
    "RT @news: Big storm, at: home": "rt @news ¶ big storm | at | home",
}


@pytest.mark.parametrize(("text", "found"), (WORDS | SYMBOLS | POINTS | ACRONYMS | WRAPS).items())
def test_words_and_sentences(text, found):
    assert read(text) == found


def test_no_texts_at_all():
    assert not len(encode(Texts.of([]), Tokenizer(False, "stem", "en")).words)
    assert readings([], PLAIN) == []


def test_blocks_of_bytes_leave_no_seam(monkeypatch):
    text = " ".join(WORDS | WRAPS)
    whole = read(text)
    monkeypatch.setattr("collodb.text.chunks._BLOCK", 3)
    monkeypatch.setattr("collodb.text.arrays.BLOCK", 5)
    assert read(text) == whole


def test_a_hyphen_is_kept_on_its_own_documents_evidence_only():
    encoded = encode(Texts.of([b"re-cover", b"re-\ncover"]), PLAIN)
    assert encoded.vocabulary.take(encoded.words).to_pylist() == ["re-cover", "", "recover", ""]


@pytest.mark.parametrize(
    "encoder", [base64.b64encode, base64.encodebytes, base64.urlsafe_b64encode]
)
def test_base64_adds_next_to_no_words(encoder):
    blob = encoder(random.Random(0).randbytes(750_000)).decode()
    found = read(f"red wine data:{blob} green tea").replace("|", " ").split()
    assert found[:3] == ["red", "wine", "data"] and found[-2:] == ["green", "tea"]
    assert len(found) < 12


@pytest.mark.parametrize(
    "unit", ["a.", "a@", "www.", "a-\n", ".", ".)", "\n ", "_", "a&", ">", "é+", "1²", "\u0301"]
)
def test_time_grows_with_length_alone(unit):
    began = time.process_time()
    encode(Texts.of([f"x{unit * 50_000}y".encode()]), PLAIN)
    assert time.process_time() - began < 3


def test_stems_stay_apart_from_function_words():
    found = read("He will be willing, having US markets", normalize="stem", language="en")
    assert found.replace("\u2060", "*") == "he will be will* | having US market"
    assert read("d'appels d'appel", normalize="stem", language="fr") == "d'appel d'appel"


def test_each_text_is_stemmed_in_its_own_pinned_language():
    french, english = "Les nations de la terre", "The nations of the running world"
    assert read(french, normalize="stem", language="en,fr") == "les nation de la terr"
    assert read(english, normalize="stem", language="fr,en") == "the nation of the run world"
    assert read("running", normalize="stem", language="fr,en") == "running"


def test_turkish_capitals_fold_only_where_turkish_is_pinned():
    turkish = "Işık ve IŞIK bir İklim"
    assert (
        read(turkish, language="tr") == read(turkish, language="en,tr") == "ışık ve ışık bir iklim"
    )
    assert read(turkish).startswith("işık")
    assert read("India is in the east", language="tr,en").startswith("india")


def test_a_query_has_each_reading_that_the_index_may_have():
    assert phrase_keys("US economy", PLAIN) == ["US", "economy"]
    assert phrase_keys("e. coli, r&d.", PLAIN) == ["e", "coli", "", "r&d"]
    assert readings(["us", "EU", "?"], PLAIN) == [[["us", "US"]], [["eu", "EU"]], [[""]]]
    assert readings(["Irmak"], Tokenizer(False, None, "en,tr")) == [[["irmak", "ırmak"]]]


def test_bare_forms():
    keys = ["l'état", "Dell'anno", "qu'il", "l'a", "don't", "aujourd'hui", "o'clock", "état"]
    assert PLAIN.bare(pa.array(keys)).to_pylist() == ["état", "anno", "il", *keys[3:]]


def test_spellings_for_searching_and_reading():
    assert spelling.unaccented("café\0straße\0ёлка\0мой\0がん") == "cafe\0strasse\0елка\0мой\0がん"
    assert spelling.readable("東京 タワー tokyo 2020 年") == "東京タワー tokyo 2020年"
    assert spelling.readable("red wine 한국 사람") == "red wine 한국 사람"


SENTENCES = {
    "ar": "ذهب الولد إلى المدرسة في الصباح",
    "da": "Jeg har ikke nogen penge til at købe noget af det",
    "de": "Der Zug ist nicht pünktlich, und wir warten auf den Bus",
    "el": "Η γάτα κοιμάται στο σπίτι",
    "en": "The car park is at the back of the hotel",
    "es": "El gato duerme en la casa con los perros",
    "fi": "Kissa on talossa ja se nukkuu, mutta koira ei",
    "fr": "Il est parti car l'hôtel est loin de la ville",
    "he": "החתול ישן בבית",
    "hi": "बिल्ली घर में सो रही है",
    "it": "Il gatto della vicina non dorme nel giardino",
    "ja": "猫は家の中で寝ている",
    "ko": "고양이가 집에서 잔다",
    "nl": "De kat slaapt in het huis van een vriend",
    "no": "Jeg har ikke noen penger til å kjøpe noe av det",
    "pl": "Kot nie śpi w domu, bo się boi",
    "pt": "O gato não dorme em uma casa com o cão",
    "ru": "Кошка спит в доме и не ест",
    "sv": "Jag har inte några pengar och är trött",
    "th": "แมวนอนอยู่ในบ้านและไม่กินข้าว",
    "tr": "Kedi evde ve çok mutlu bir hayvan",
    "zh": "猫在房子里睡觉",
}


def test_each_text_has_its_own_language_whatever_is_pinned():
    assert list(SENTENCES) == languages.languages()
    unknown = ["", "42", "A car park", "Los Angeles Times", "de la", "კატა სძინავს"]
    texts = Texts.of(text.encode() for text in [*SENTENCES.values(), *unknown])
    for tokenizer in (PLAIN, Tokenizer(True, None, "en")):
        assert encode(texts, tokenizer).languages.to_pylist() == [*SENTENCES, *[None] * 6]


def test_english_words_that_look_foreign_do_not_hide_english():
    texts = [b"The cold war ended and the die casting too", b"Das war der Hut, den die Frau hat"]
    assert encode(Texts.of(texts), PLAIN).languages.to_pylist() == ["en", "de"]


def test_a_long_text_is_sampled_from_end_to_end():
    text = f"{SENTENCES['en']}. " * 100 + f"{SENTENCES['fr']}. " * 20_000
    assert encode(Texts.of([text.encode()]), PLAIN).languages.to_pylist() == ["fr"]


def test_language_files():
    for language in map(languages.language, languages.languages()):
        assert language.common | language.stressed <= language.function_words
        assert all(spelling.fold(word) == word for word in language.function_words)
    assert languages.pinned("en, fr,en") == ("en", "fr")
    with pytest.raises(UsageError, match="Unknown language 'xx'"):
        languages.pinned("en,xx")


def test_spans_point_at_the_words():
    rng = random.Random(3)
    documents = ["É Dr. " + reference.text(rng) for _ in range(20)]
    texts = Texts.of(text.encode() for text in documents)
    encoded = encode(texts, PLAIN, spans=True)
    spans = zip(*encoded.spans(encoded.words.nonzero()[0]), strict=True)
    found = [texts.data[a:b].decode().lower() for a, b in spans]
    assert found == [word for text in documents for word in reference.grams(text, 1)]


def test_quoted_mail_is_cut_alike_after_any_text():
    def sentences(*texts):
        return encode(Texts.of(texts), PLAIN).sentences.to_pylist()

    assert sentences(b"> a-", b">\n_-")[-2:] == sentences(b">\n_-")


def test_the_possessive_of_an_acronym_is_found_as_it_is_listed(index):
    index.add([{"id": "a", "text": "Read WHO’s new report"}, {"id": "b", "text": "Who's new here"}])
    assert "WHO's new" in index.top(min_freq=1)["ngram"].to_pylist()
    assert index.kwic("WHO's new")["doc_id"].to_pylist() == ["a"]
    assert sorted(index.kwic("who's new")["doc_id"].to_pylist()) == ["a", "b"]
    assert index.score("WHO's new")["freq"].to_pylist() == [1]
    for query in ("WHO", "WHO's", '"WHO\'s new"'):
        assert index.search(query)["doc_id"].to_pylist() == ["a"]
