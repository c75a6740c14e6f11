from hypothesis import given
from hypothesis import strategies as st

from omos.guide.readable import document, readable_sections
from tests.support.pages import page, parsed_page


@given(st.lists(st.integers(1, 150), min_size=1, max_size=30))
def test_a_page_without_headings_comes_in_short_parts_that_hold_each_line_once(word_counts):
    plain = page("Regeln", *(f"{'Wort ' * count}Ende." for count in word_counts))

    parts = readable_sections(plain)

    assert [index for part in parts for index in part.lines] == list(range(len(word_counts)))
    assert len({part.id for part in parts}) == len(parts)
    assert all(len("".join(document(plain, part)[1:])) <= 1_400 for part in parts)


def test_a_section_is_not_read_under_a_heading_for_the_opposite_outcome():
    html = "<h2>Negativer Bescheid</h2><p>Klagen.</p><h3>Positiver Bescheid</h3><p>Feiern.</p>"
    decision = parsed_page("Entscheidung", html)

    assert document(decision, readable_sections(decision)[1]) == (
        "Entscheidung",
        "Positiver Bescheid",
        "Feiern.",
    )
