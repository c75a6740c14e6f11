import pytest

from omos.domain import OmosError
from omos.evaluation.journal import Journal


def interrupt_at_third(journal, tasks):
    def work(task):
        if task == tasks[2]:
            raise KeyboardInterrupt
        return f"old {task}"

    with pytest.raises(KeyboardInterrupt):
        journal.replay(tasks, work, str)


def finish(journal, tasks):
    return journal.replay(tasks, lambda task: f"new {task}", str)


def test_resumes_after_an_interruption_but_is_no_cache(journal):
    interrupt_at_third(journal, "abc")

    assert finish(journal, "abc") == ["old a", "old b", "new c"]
    assert finish(journal, "abc") == ["new a", "new b", "new c"]


def test_starts_afresh_when_conditions_or_tasks_differ(journal):
    interrupt_at_third(journal, "abc")

    assert finish(Journal(journal.folder, "another model"), "abc")[0] == "new a"
    assert finish(journal, "abd")[0] == "new a"


def test_works_out_again_a_result_that_was_cut_off(journal):
    interrupt_at_third(journal, "abc")
    [file] = journal.folder.iterdir()
    file.write_bytes(file.read_bytes()[:-3])

    assert finish(journal, "abc") == ["old a", "new b", "new c"]


def test_says_at_once_when_progress_cannot_be_kept(journal):
    journal.folder.write_text("a file is in the way")

    with pytest.raises(OmosError, match="OMOS_CACHE_DIR"):
        journal.replay("abc", pytest.fail, str)
