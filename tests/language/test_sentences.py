import pytest

from omos.language.sentences import split_message, split_sentences

# A bar marks where one sentence ends and the next begins.
CASES = [
    ("de", "Bringen Sie z. B. Ihren Pass mit.|Das genügt."),
    ("de", "Es gilt § 3 Abs. 2 Nr. 4 AsylG.|Fragen Sie nach."),
    ("de", "Der Kurs beginnt am 1. Januar.|Er endet am 31.03.2026.|Kinder zahlen nichts."),
    ("de", "Rufen Sie an: Tel. 030 23125 100.|Beratung ist kostenlos."),
    ("de", "Der Hilfe e. V. berät Sie.|Oder gehen Sie zum Treff e. V.|Dort gibt es Tee."),
    ("de", "Sie bekommen Geld nach dem SGB II.|Anträge gibt es online."),
    ("de", "Ab dem 27. Lebensjahr gibt es eine 2. Impfung im 1. Stock."),
    ("de", "Wählen Sie die 112.|Bleiben Sie ruhig."),
    ("de", "Wir sind in Raum 5.|Termine gibt es online."),
    ("de", "Sie brauchen Klasse B.|Die Prüfung kostet ca. 100 Euro."),
    ("de", "Dr. med. Muster ist in der Hauptstr. 5.|Kommen Sie Mo. bis Fr. vorbei."),
    ("de", "Es gibt Obst, Brot usw.|Alles ist frisch.|Das ist so.|Niemand zahlt."),
    ("de", "1. Melden Sie sich an.|Danach warten Sie."),
    ("de", "Siehe www.example.org/Wohnung.Stadt.Kreis/a.pdf?__blob=x für mehr."),
    ("de", 'Das heißt „Kita".|Kinder spielen dort.|Das Projekt „Los! Mach mit“ hilft.'),
    ("de", "Haben Sie Fragen?|Rufen Sie an!|30 Minuten genügen."),
    ("de", "Vom 366. Tag an und nach der 240. Unterrichtsstunde zahlen Sie selbst.|Fragen Sie."),
    ("de", "Der 1.000. Gast bekommt Blumen.|Ihr 2. Besuch ist frei."),
    ("de", "Das gilt für Verwandte 1. Grades und bei 2. Wohnsitz.|Freunde zählen nicht."),
    (
        "de",
        "Das Haus gibt es seit 2015.|Kinder spielen dort.|Wählen Sie die 110.|Polizisten kommen.",
    ),
    ("de", "Sie brauchen ein ärztl. Attest, eine schriftl. Zusage und exkl. Steuern 5 Euro."),
    ("de", "Der Treff »Komm rein! Wir reden« ist offen.|Der Kurs ›Na? Los‹ auch."),
    ("de", 'Das Heft ‚Wohin? Wege im Amt‘ und das Lied ,,Ja! Gern" sind frei.'),
    ("de", "Beim Projekt »Mach mit!« Musterstadt helfen alle.|Es heißt „Los!“|Das stimmt."),
    ("de", "Gehen Sie zum »» Amt.|Dort gibt's Hilfe.|Der Kurs «Gut! Weiter» beginnt."),
    ("de", "Es ist frei. [1]|Kinder zahlen.*|Fragen Sie nach."),
    ("de", "Ab 121. Fehltag gilt Mo.–Fr. Anwesenheit."),
    ("fr", "Le cours « Bonjour ! Parlons » est gratuit.|Venez demain."),
    ("en", "The club 'Hello! Come in' doesn't close.|It's free."),
    ("en", "Go to Bahnhofstr. 19 at 8 a.m. on Monday.|Bring e.g. Form A."),
    ("en", "See § 25 para. 5 of the Act.|It applies from the age of 18.|Children are exempt."),
    ("en", "We close at 4 p.m.|Please keep this in mind.|Nobody will wait."),
    ("uk", "Адреса: вул. Шевченка, 5.|Приходьте завтра."),
    ("ar", "أين أتعلم الألمانية؟|الدورة مجانية.|سجل الآن."),
    ("pes", "این دوره رایگان است.|می\u200cتوانید ثبت نام کنید."),
    ("ti", "ሰላም ንዓኹም።|እዚ ብነጻ እዩ።"),
    ("hi", "यह मुफ़्त है।|आज ही आइए।"),
]


@pytest.mark.parametrize(("language", "marked"), CASES)
def test_splits_at_the_ends_of_sentences_and_nowhere_else(language, marked):
    assert split_sentences(marked.replace("|", " "), language) == marked.split("|")


def test_chinese_needs_no_space_between_sentences():
    assert split_sentences("课程免费。请报名。", "zh-cn") == ["课程免费。", "请报名。"]


def test_a_paragraph_far_longer_than_real_ones_is_still_split():
    assert split_sentences(" ".join(["Das ist gut."] * 2000), "de") == ["Das ist gut."] * 2000


@pytest.mark.parametrize(
    ("language", "sentences"),
    [
        ("de", ["ich habe kein geld.", "was soll ich tun?", "bitte helfen"]),
        ("ru", ["где найти врача.", "у меня нет страховки"]),
        ("de", ["Vom 1. bis 3. Mai, z. B. bei Dr. Meier.", "Wo?"]),
        ("ar", ["أين أتعلم الألمانية؟", "شكرا"]),
    ],
)
@pytest.mark.parametrize("gap", [" ", "  ", "\n\n"])
def test_a_message_is_split_without_capitals_too(language, sentences, gap):
    assert split_message(gap.join(sentences), language) == sentences
