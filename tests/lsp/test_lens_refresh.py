from pathlib import Path

from paredown.lsp import lens_refresh


def test_a_changing_lens_is_refreshed_only_when_the_editor_has_caught_up(monkeypatch):
    clock, sent, files = [100], [], [Path("a"), Path("b")]
    monkeypatch.setattr(lens_refresh.time, "monotonic", lambda: clock[0])
    refresh = lens_refresh.LensRefresh(lambda: sent.append(clock[0]))
    refresh.now()
    for clock[0] in range(101, 110):
        refresh.asked_for(files[0])
        if clock[0] == 102:  # and after that it is hidden
            refresh.asked_for(files[1])
        refresh.once_drawn(files)
    assert sent == [100, 102, 107]
