import pytest

from experiment.display.events import Key
from experiment.display.hearing import Hearing


def listen(hearing, start, seconds=1):
    """What is found missed by polling every millisecond while no key is pressed."""
    return [key for ms in range(1, seconds * 1000) for key in hearing.missed([], [], start + ms / 1000)]


@pytest.mark.parametrize("gap", [0, 0.1, 60])
@pytest.mark.parametrize("window_first", [True, False])
@pytest.mark.parametrize(
    ("in_window", "in_backend"),
    [("j", "j"), ("num_1", "num_end"), ("linefeed", "unknown"), ("escape", "capslock")],
)
def test_a_press_that_both_report_is_not_missed_whatever_they_call_it_and_however_long_the_program_stalls(
    in_window, in_backend, window_first, gap
):
    hearing = Hearing(lambda: True)
    reports = [([Key(0, in_window)], []), ([], [Key(0, in_backend)])]
    first, second = reports if window_first else reversed(reports)
    assert hearing.missed(*first, 0) == []
    assert hearing.missed([], [], gap) == []
    assert hearing.missed(*second, 2 * gap) == []
    assert listen(hearing, 2 * gap) == [] and not hearing.missed_last


def test_a_press_that_the_system_made_up_is_not_missed():
    hearing = Hearing(lambda: True)
    hearing.missed([Key(0, "lctrl"), Key(0, "unknown")], [], 0)
    assert listen(hearing, 0) == []


def test_typing_into_another_window_does_not_hide_a_later_miss_and_a_heard_press_clears_it():
    hearing = Hearing(lambda: True)
    hearing.missed([], [Key(0, "f")], 0)
    listen(hearing, 0)
    hearing.missed([Key(1, "escape"), Key(1, "y")], [], 1)
    assert listen(hearing, 1) == [Key(1, "escape"), Key(1, "y")]
    assert hearing.missed_last
    hearing.missed([Key(2, "f")], [Key(2, "f")], 2)
    assert not hearing.missed_last


def test_of_two_keyboards_only_the_unheard_ones_press_is_returned():
    hearing = Hearing(lambda: True)
    hearing.missed([Key(0, "f"), Key(0, "j")], [Key(0, "f")], 0)
    assert listen(hearing, 0) == [Key(0, "j")]


def test_with_no_new_keyboard_a_slow_backend_is_waited_for_except_for_escape():
    hearing = Hearing(lambda: False)
    hearing.missed([Key(0, "f")], [Key(0, "f")], 0)
    hearing.missed([Key(0, "j")], [], 0)
    assert listen(hearing, 0, seconds=5) == [] and not hearing.missed_last
    hearing.missed([Key(5, "escape")], [], 5)
    assert listen(hearing, 5) == [Key(5, "escape")]
