"""The functions that `paredown` exports. They import what they need, so that importing is quick."""

import os
from collections.abc import Callable, Iterable, Sequence
from typing import TYPE_CHECKING, Any, AnyStr, Generic, NamedTuple, TypeVar, cast

from paredown.core.errors import ParedownError

if TYPE_CHECKING:
    from paredown.results.report import Report

T = TypeVar("T")
S = TypeVar("S", bound=Sequence[Any])


class Nearest(NamedTuple, Generic[S]):
    failing: S
    difference: S
    """What `failing` has where the two differ; where it has nothing, what `passing` has."""
    passing: S


class _WrongStart(ParedownError, ValueError):
    pass


def minimize_test(target: str | os.PathLike[str], **options: Any) -> "Report":
    """Do what `paredown test TARGET` does. Options have its names, with `_` for `-`.

    The report has the fields of report.json; its `path` is the result folder.
    Raises ParedownError where the command would print an error.
    """
    from paredown.jobs.client import JobProcess
    from paredown.jobs.events import Failed, Finished
    from paredown.jobs.requests import Minimize
    from paredown.jobs.targets import aimed_at

    plain = {k: os.fspath(v) if isinstance(v, os.PathLike) else v for k, v in options.items()}
    *_, ending = JobProcess(Minimize(**aimed_at(os.fspath(target)), options=plain)).events()
    if isinstance(ending, Failed):
        raise ending.error()
    assert isinstance(ending, Finished)
    return ending.report


def ddmin(items: Iterable[T], fails: Callable[[list[T]], object]) -> list[T]:
    """The items that `fails` needs, in their order: without any one of them it is false.

    `fails` must be true of all the items. Where it raises for fewer, that counts as false.
    """
    everything = list(items)
    return _fewest(len(everything), lambda kept: [everything[at] for at in kept], fails)


def reduce_rows(table: T, fails: Callable[[T], object]) -> T:
    """`ddmin` on the rows of a pandas or polars frame, or of a list; all columns stay."""
    rows = cast(Any, table)
    if hasattr(rows, "iloc"):
        return _fewest(len(rows), lambda kept: rows.iloc[kept].copy(), fails)
    if type(rows).__module__.startswith("polars") and hasattr(rows, "__len__"):
        return _fewest(len(rows), lambda kept: rows[kept] if kept else rows.clear(), fails)
    if isinstance(rows, list | tuple):
        return _fewest(len(rows), lambda kept: _like(rows, [rows[at] for at in kept]), fails)
    raise TypeError(
        f"reduce_rows takes a pandas or polars DataFrame or a list of rows, not a "
        f"{type(table).__name__}. Collect its rows into one of those."
    )


def reduce_text(
    text: AnyStr, fails: Callable[[AnyStr], object], language: str | None = None
) -> AnyStr:
    """A part of `text` for which `fails` is still true, cut along the syntax of `language`.

    `language` is a name or a suffix, such as "python", "json" or "csv".
    """
    from paredown.core.version import Source, Version
    from paredown.languages.registry import language_named
    from paredown.passes.inputs import input_rules, input_size
    from paredown.search.search import Search

    def text_of(version: Version) -> AnyStr:
        data = version.sources["text"].text
        return data.decode(errors="surrogatepass") if isinstance(text, str) else data

    table = language_named(language or "text")
    _must_fail(fails, text)
    data = text.encode(errors="surrogatepass") if isinstance(text, str) else text
    original = Version({"text": Source.original(data)})
    rules = input_rules(original, ["text"], languages={"text": table})
    search = Search(original, rules, input_size)
    return text_of(search.settled(_is(True, lambda version: fails(text_of(version)))))


def nearest_passing(failing: S, passing: S, fails: Callable[[S], object]) -> Nearest[S]:
    """Move two strings, or two lists, toward each other while one fails and the other passes.

    Where `fails` raises for something between them, that neither fails nor passes.
    """
    from paredown.search.sequences import closest_pair, differing

    if any(isinstance(failing, kind) != isinstance(passing, kind) for kind in (str, bytes)):
        kinds = f"{type(failing).__name__} and {type(passing).__name__}"
        raise TypeError(f"`failing` and `passing` must be of one kind, not {kinds}.")

    def judged(items: Sequence[Any]) -> object:
        return fails(_like(failing, items))

    _must_fail(judged, failing)
    if judged(passing):
        message = "`fails` is true of `passing` too. Give an input for which it is false."
        raise _WrongStart("does-not-pass", message, 1)
    bad, good = closest_pair(failing, passing, _is(True, judged), _is(False, judged))
    return Nearest(*(_like(failing, items) for items in (bad, differing(bad, good), good)))


def _fewest(count: int, pick: Callable[[list[int]], Any], fails: Callable[[T], object]) -> T:
    from paredown.search.items import fewest

    _must_fail(fails, pick(list(range(count))))
    return cast(T, pick(fewest(count, _is(True, lambda kept: fails(pick(kept))))))


def _must_fail(fails: Callable[[T], object], start: T) -> None:
    if not fails(start):
        message = (
            "`fails` is false of the input as it was given, so there is no failure to keep. "
            "It must return a true value for an input that shows the bug."
        )
        raise _WrongStart("does-not-fail", message, 1)


def _is(wanted: bool, fails: Callable[[T], object]) -> Callable[[T], bool]:
    def holds(candidate: T) -> bool:
        try:
            return bool(fails(candidate)) is wanted
        except Exception:  # another crash is not the same failure, and no pass either
            return False

    return holds


def _like(model: Any, items: Iterable[Any]) -> Any:
    if isinstance(model, str):
        return "".join(items)
    return next((kind for kind in (bytes, tuple) if isinstance(model, kind)), list)(items)
