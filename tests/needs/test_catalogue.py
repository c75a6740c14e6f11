from collections import Counter

from omos.needs.catalogue import catalogue

MAIN_LANGUAGES = {"de", "en", "ar", "fa", "fr", "pl", "ro", "ru", "tr", "uk"}


def test_each_need_can_be_searched_for_and_offered_in_the_main_languages():
    for need in catalogue().values():
        assert need.questions, need.id
        assert need.terms, need.id
        assert need.titles.keys() >= MAIN_LANGUAGES, need.id


def test_no_two_needs_share_a_title_since_a_tap_sends_only_that():
    titles = Counter(title for need in catalogue().values() for title in need.titles.items())

    assert [title for title, count in titles.items() if count > 1] == []
