import json

from tests.cli.test_ask import omos
from tests.support.office_files import LOCKED, pdf, printed

FIRST = ("Familienkasse Musterland", "Ihr Antrag auf Kindergeld", "Guten Tag,")
REFUSAL = "wir müssen Ihren Antrag auf Kindergeld leider ablehnen."
APPEAL = "Sie können innerhalb eines Monats nach Bekanntgabe Einspruch einlegen."


def test_each_file_comes_back_with_its_text_and_the_sentences_marked_in_it(tmp_path):
    lines = (printed(text, 760 - 50 * row) for row, text in enumerate((*FIRST, REFUSAL)))
    (tmp_path / "1.jpg").write_bytes(pdf(b"".join(lines)))
    (tmp_path / "2.pdf").write_bytes(pdf(printed(APPEAL, 700)))

    run = omos("ask", "--attach", "1.jpg", "--attach", "2.pdf", "--json", "", cwd=tmp_path)

    result = json.loads(run.stdout)
    first, second = result["attachments"]
    assert (first["marked"], second["marked"]) == ([*FIRST[:2]], [APPEAL])
    assert REFUSAL in first["text"]
    assert (result["handoff"], result["priority"]) == (True, "high")
    assert result["quotes"][0]["path"] == "/musterstadt/de/kindergeld/"


def test_a_refused_file_is_named_with_the_cause(tmp_path):
    (tmp_path / "locked.pdf").write_bytes(pdf(printed(APPEAL, 700), trailer=LOCKED))

    run = omos("ask", "--attach", "locked.pdf", "Was ist das?", cwd=tmp_path)

    assert (run.returncode, run.stdout) == (2, "")
    assert "locked.pdf is encrypted" in run.stderr
