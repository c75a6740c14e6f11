from itertools import chain

from omos.needs.catalogue import catalogue
from omos.needs.in_letters import letter_rules


def test_the_rules_for_letters_name_only_what_the_catalogue_has():
    rules = letter_rules()
    named = {
        *(rules.of_any_letter | rules.of_the_sender | rules.for_a_person),
        *chain(rules.when_grave, *rules.when_grave.values()),
        *(office.need for office in rules.by_office),
    }
    of_a_decision = rules.decision.need_if_refused, rules.decision.need_only_if_granted

    assert named - catalogue().keys() == set()
    assert {catalogue()[need].topic for need in of_a_decision} == {rules.decision.topic}
