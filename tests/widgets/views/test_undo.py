import pytest

import clutterpy as cp
from clutterpy import widgets as w


def append(stack, items, value):
    stack.do(f"Add {value}", lambda: items.append(value), items.pop)


def test_steps_are_undone_and_redone_in_order_and_a_new_one_ends_the_redoing():
    stack, items = w.UndoStack(), []
    can_redo = w.computed(lambda: stack.can_redo)
    for value in "abc":
        append(stack, items, value)
    stack.undo()
    stack.undo()
    assert (items, stack.undo_text, stack.redo_text, can_redo.value) == (["a"], "Add a", "Add b", True)
    stack.redo()
    append(stack, items, "d")
    stack.redo()
    assert (items, can_redo.value) == (["a", "b", "d"], False)


def test_it_is_clean_only_where_it_was_marked():
    stack, items = w.UndoStack(limit=2), []
    append(stack, items, 1)
    stack.mark_clean()
    append(stack, items, 2)
    append(stack, items, 3)
    for _ in range(5):
        stack.undo()
    assert (items, stack.is_clean) == ([1], True)
    stack.redo()
    stack.mark_clean()
    stack.undo()
    append(stack, items, 4)
    assert not stack.is_clean


def test_a_group_is_one_step_and_is_taken_back_if_it_fails():
    stack, items = w.UndoStack(), []
    with stack.group("Both"):
        append(stack, items, 1)
        append(stack, items, 2)
    with pytest.raises(ZeroDivisionError), stack.group("Fails"):
        append(stack, items, 3)
        append(stack, items, 1 / 0)
    assert (items, stack.undo_text) == ([1, 2], "Both")
    stack.undo()
    assert (items, stack.can_undo) == ([], False)


def test_a_step_that_raises_stays_and_what_a_step_causes_is_not_recorded():
    stack, items = w.UndoStack(), []
    stack.do("Outer", lambda: append(stack, items, 1), lambda: 1 / 0)
    with pytest.raises(ZeroDivisionError):
        stack.undo()
    assert stack.undo_text == "Outer"
    with pytest.raises(cp.UsageError, match="middle of a step"):
        stack.do("Bad", stack.undo, print)
