import pytest

from omos.guide.audiences import Group, audience_of, leaves_out, statuses_named
from omos.guide.sections import sections_of
from tests.support.pages import parsed_page


@pytest.mark.parametrize(
    ("text", "named", "not_named"),
    [
        ("Für EU-Bürgerinnen und EU-Bürger", Group.EU, Group.THIRD_COUNTRY),
        ("Für Nicht-EU-Bürger", Group.THIRD_COUNTRY, Group.EU),
        ("If you are not from the EU", Group.THIRD_COUNTRY, Group.EU),
        ("Negativer Bescheid", Group.REJECTED, Group.PROTECTED),
        ("Anerkannte Flüchtlinge", Group.PROTECTED, Group.ASYLUM_SEEKER),
        ("Noch nicht anerkannte Flüchtlinge", Group.ASYLUM_SEEKER, Group.PROTECTED),
        ("Angebote für Geflüchtete aus der Ukraine", Group.UKRAINE, Group.ASYLUM_SEEKER),
    ],
)
def test_tells_a_group_from_its_opposite(text, named, not_named):
    assert named in statuses_named(text)
    assert not_named not in statuses_named(text)


def test_the_innermost_title_that_names_a_status_says_whom_a_section_is_for():
    html = "<h2>Kosten</h2><p>Nichts.</p><h2>Mit Duldung</h2><h3>Frist</h3><p>Ein Monat.</p>"
    page = parsed_page("Arbeit", html, parent_titles=("Für EU-Bürger",))

    assert [audience_of(page, each) for each in sections_of(page)] == [
        {Group.EU},
        {Group.TOLERATED},
    ]


def test_only_a_known_status_is_left_out_and_only_by_lines_for_other_statuses():
    assert leaves_out({Group.PROTECTED}, Group.REJECTED)
    assert not leaves_out({Group.TOLERATED}, Group.REJECTED)
    assert not leaves_out({Group.PROTECTED}, None)
    assert not leaves_out({Group.WOMAN}, Group.REJECTED)
