from experiment.display.events import Key
from experiment.display.hearing import Hearing


def test_a_press_that_both_report_is_not_missed_whichever_comes_first_and_whatever_they_call_it():
    hearing = Hearing()
    assert hearing.missed([Key(0, "num_1")], [], 0) == []
    assert hearing.missed([], [Key(0, "num_end"), Key(0.1, "j")], 0.1) == []
    assert hearing.missed([Key(0.2, "j"), Key(0.2, "lctrl"), Key(0.2, "unknown")], [], 0.2) == []
    assert hearing.missed([], [], 9) == [] and not hearing.missed_last


def test_typing_into_another_window_does_not_hide_a_later_miss_and_a_heard_press_clears_it():
    hearing = Hearing()
    hearing.missed([], [Key(0, "f")], 0)
    assert hearing.missed([Key(5, "escape")], [], 5) == []
    assert hearing.missed([Key(5.6, "y")], [], 5.6) == [Key(5, "escape"), Key(5.6, "y")]
    assert hearing.missed_last
    hearing.missed([Key(7, "f")], [Key(7, "f")], 7)
    assert not hearing.missed_last
