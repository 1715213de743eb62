"""Accents, acronyms and scripts, in one index of several languages."""

import pytest

import collodb

TEXTS = {
    "cafe": "We met at the cafe near the station of the town.",
    "café": "We met at the café near the station of the old town hall.",
    "lodz": "The train from Łódź was late for Mr Müller, who was dying of thirst.",
    "US": "The US economy and the WHO rely on IT staff.",
    "u.s.": "Exports from the U.S. rose in the first half of the year.",
    "us": "Tell us who it is that runs the economy.",
    "c++": "We hire a C++ developer.",
    "c": "We hire a C developer.",
    "park": "The car park is at the end of the road, and it is full.",
    "de": "Die Häuser in Österreich sind nicht an der Straße, und das ist gut.",
    "de2": "Das Ende der Buecher ist nicht das Ende der Welt.",
    "fr": "Il est parti, car les chevaux de la sœur étaient fatigués.",
    "mit": "Die Forscher des MIT sind nicht mit der Bahn in die Stadt gefahren.",
    "eu": "The EU is at the heart of it.",
    "ru": "Это не ёлка, и она не в лесу.",
    "ar": "ذهب الولد إلى المدرسة في الصباح من البيت",
    "nl": "Het is niet zo dat de kinderen van een school hebben gewerkt of lopen.",
    "zh": "他在北京大学学习经济，我们的小猫在家里。",
    "ja": "私は東京都に住んでいます。",
    "ko": "나는 서울에서 살고 있습니다.",
}


@pytest.fixture(scope="module")
def mixed(tmp_path_factory):
    made = collodb.Index(tmp_path_factory.mktemp("mixed") / "index.duckdb")
    made.add([{"id": name, "text": text} for name, text in TEXTS.items()])
    return made


WANTED = {
    "cafe": ["cafe", "café"],
    "café": ["café", "cafe"],
    '"the cafe near"': ["cafe", "café"],
    "lodz": ["lodz"],
    "Mueller": ["lodz"],
    "muller": ["lodz"],
    "dies": ["lodz"],
    "US": ["US", "u.s."],
    '"US economy"': ["US"],
    "WHO": ["US"],
    "IT jobs": ["US"],
    "C++": ["c++"],
    "Oesterreich": ["de"],
    "osterreich": ["de"],
    "MIT Labor": ["mit"],
    "EU": ["eu"],
    "Haus": ["de"],
    "Strasse": ["de"],
    "Bücher": ["de2"],
    "cheval": ["fr"],
    "soeur": ["fr"],
    "fatigue": ["fr"],
    "car park": ["park"],
    "елки": ["ru"],
    "مدرسة": ["ar"],
    "werken": ["nl"],
    "北京": ["zh"],
    "猫": ["zh"],
    '"北京大学学习"': ["zh"],
    "東京": ["ja"],
    "서울": ["ko"],
}


def test_each_query_finds_its_documents(mixed):
    found = {query: [] for query in WANTED}
    for hit in mixed.search(queries={query: query for query in WANTED}).to_pylist():
        found[hit["query_id"]].append(hit["doc_id"])
    assert found == WANTED
