"""What a job's runs may change and reach outside their copies.

It starts as nearly nothing, and grows while the user's own code shows what it needs.
"""

import os
import re
import threading
import time
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import dataclass, replace
from enum import Enum, auto
from functools import cached_property
from pathlib import Path

import platformdirs

from paredown.sandbox.attempts import UNNAMED, Attempt, Verb, folder_of, within
from paredown.sandbox.services import Services, kind_of
from paredown.sandbox.undo import can_be_copied

_TEMPORARY = frozenset(map(os.path.realpath, ("/tmp", "/var/tmp", "/dev/shm")))
_DISPENSABLE = re.compile(
    r"/(?:__pycache__|hsperfdata_[^/]*)(?:/|$)|/\.(?:package|global)-cache"
    r"|/objects/(?:pack/pack-\w+\.pack|[0-9a-f]{2}/[0-9a-f]{38,})$|/_logs/[\w-]+-debug[\w-]*\.log$"
)
"""Python's bytecode, the JVM's counters, cargo's bookkeeping, the times of the objects that git
borrows, and npm's clearing of its old logs. They all do without."""
_OF_A_PROCESS = re.compile(r"/proc/\d+/")
_FINAL = (Verb.CONNECT, Verb.ABANDON)


class Ruling(Enum):
    ALLOW = auto()
    ALLOW_AND_UNDO = auto()
    SKIP = auto()
    """Refuse it, but the run still counts: the user's own does as well without."""
    REFUSE = auto()


@dataclass(frozen=True)
class Rules:
    """What the kernel is told. A process keeps those under which it was started."""

    writable: frozenset[str]
    """Beside its workspace."""
    throwaway: frozenset[str] = frozenset()
    """Paths whose changes last for one run."""
    offline: bool = False
    revision: int = 0

    @cached_property
    def folders(self) -> frozenset[str]:
        """Those in which the throwaway paths are made and deleted."""
        return frozenset(map(folder_of, self.throwaway))


class Policy:
    def __init__(
        self,
        project: Path,
        scratch: Path,
        writable: Iterable[str],
        caches: Collection[str] = (),
        shares_loopback: bool = True,
    ) -> None:
        self.is_learning = True
        """While only the user's own, unchanged code runs."""
        self.is_online = True
        self.reached: set[str] = set()
        """The services that the user's own code tries."""
        self.has_fixed_names = False
        """Whether two runs would use the same throwaway path."""
        self._project, self._home = str(project), os.path.realpath(Path.home())
        self._landmarks = (self._project, self._home, str(scratch))
        self._writable = frozenset(writable)
        self._caches = [cache for cache in caches if not self._holds_a_landmark(cache)]
        self.rules = Rules(self._writable | set(filter(os.path.isdir, self._caches)))
        self._cache_homes = set(
            map(os.path.realpath, (platformdirs.user_cache_dir(), f"{self._home}/.cache"))
        )
        self._permitted: set[str] = set()
        self._put_back: dict[str, bool] = {}
        self._new_names: Counter[str] = Counter()
        self._services = Services(shares_loopback)
        self._began, self._lock = time.time_ns(), threading.Lock()

    def judge(self, attempt: Attempt, rules: Rules, has_views: bool) -> Ruling:
        """For an attempt outside the run's workspace. `rules` are those of its process."""
        path = attempt.target
        if attempt.verb is Verb.CONNECT:
            return self._judge_connection(path)
        place = folder_of(path) if attempt.changes_its_folder else path
        if within(place, self._writable) or _OF_A_PROCESS.match(path):
            return Ruling.ALLOW
        if within(place, rules.writable):
            if self._spares_the_cache(attempt):
                return Ruling.ALLOW
            return Ruling.SKIP if _DISPENSABLE.search(path) else Ruling.REFUSE
        is_forbidden = attempt.verb is not Verb.ATTRIBUTES and not os.access(place, os.W_OK)
        if _DISPENSABLE.search(path) or (is_forbidden and os.path.lexists(place)):
            return Ruling.SKIP
        if has_views:
            is_covered = within(path, rules.throwaway) or (
                not attempt.exists and folder_of(path) in rules.folders
            )
        else:
            is_covered = within(place, rules.folders) and self._can_undo(attempt)
        if not is_covered or self._begins_a_cache(attempt) or not self._permits(attempt):
            return Ruling.REFUSE
        self.has_fixed_names |= path in self._permitted
        self._permit(attempt)
        return Ruling.ALLOW_AND_UNDO

    def abandoned(
        self, changes: Sequence[Attempt], is_as_before: Callable[[str], bool]
    ) -> list[Attempt]:
        """What a run has left changed, though the original puts it back or only looks at it.

        The user will run the result unconfined, so such a run is as bad as a refused one.
        """
        verbs = defaultdict[str, list[Verb]](list)
        for attempt in changes:
            if attempt.verb is not Verb.ATTRIBUTES:
                verbs[attempt.target].append(attempt.verb)
        if not self.is_learning:
            left = (path for path in verbs if self._put_back.get(path) and not is_as_before(path))
            return [Attempt(Verb.ABANDON, path) for path in left]
        for path, done in verbs.items():
            is_output = done in ([Verb.WRITE], [Verb.REPLACE])  # it may only happen to be the same
            self._put_back[path] = (
                self._put_back.get(path, True) and not is_output and is_as_before(path)
            )
        return []

    def widen(self, attempt: Attempt, has_views: bool, is_original: bool) -> None:
        """Make room for what was refused, if that can do no harm.

        On a baseline the original gets further than it does today. There it is given what is
        nobody's data, but no view of a real file, which candidates could then lose their way to.
        """
        with self._lock:
            rules, path = self.rules, attempt.target
            is_permitted = self._permits(attempt) or (is_original and self._can_undo(attempt))
            if self._begins_a_cache(attempt):
                os.makedirs(path, exist_ok=True)
                writable = rules.writable | set(filter(os.path.isdir, self._caches))
                self.rules = replace(rules, writable=writable, revision=rules.revision + 1)
            elif attempt.verb not in _FINAL and path != UNNAMED and is_permitted:
                entry = self._view_for(attempt) if has_views else self._can_undo(attempt) and path
                if entry and not within(path, rules.writable | rules.throwaway):
                    others = {other for other in rules.throwaway if not within(other, [entry])}
                    self.rules = replace(rules, throwaway=frozenset({entry, *others}))
                    self._permit(attempt)

    def set_network(self, is_online: bool, is_monitored: bool) -> None:
        """Where a process may hold a connection, new rules make it start again."""
        self.is_online = is_online
        offline = not is_online and (bool(self.reached) or not is_monitored)
        if offline != self.rules.offline:
            with self._lock:
                self.rules = replace(self.rules, offline=offline)

    def _judge_connection(self, target: str) -> Ruling:
        if within(target, self._writable) or target not in self._services:
            return Ruling.ALLOW
        if self.is_learning:
            self.reached.add(kind_of(target))
        if self.is_online:
            return Ruling.ALLOW
        return Ruling.SKIP if kind_of(target) in self.reached else Ruling.REFUSE

    def _spares_the_cache(self, attempt: Attempt) -> bool:
        """An altered program may add to a tool's cache, but not take from what was there."""
        if self.is_learning or attempt.verb in (Verb.CREATE, Verb.OPEN, Verb.ATTRIBUTES):
            return True
        try:
            return os.lstat(attempt.target).st_ctime_ns > self._began
        except OSError:
            return True

    def _begins_a_cache(self, attempt: Attempt) -> bool:
        is_new = self.is_learning and attempt.verb is Verb.CREATE
        return is_new and any(within(cache, [attempt.target]) for cache in self._caches)

    def _permits(self, attempt: Attempt) -> bool:
        """Where the original makes several new names, they are taken for generated ones."""
        folder = folder_of(attempt.target)
        is_open = folder in _TEMPORARY or self._new_names[folder] > 1
        is_known = attempt.target in self._permitted
        return self.is_learning or is_known or (is_open and not attempt.exists)

    def _permit(self, attempt: Attempt) -> None:
        if attempt.target not in self._permitted:
            self._permitted.add(attempt.target)
            self._new_names[folder_of(attempt.target)] += attempt.verb is Verb.CREATE

    def _can_undo(self, attempt: Attempt) -> bool:
        """Without a view the change is real until it is undone, so it must be nobody's data."""
        path = attempt.target
        return not attempt.exists or bool(self._disposable(path) and self._can_copy(path))

    def _view_for(self, attempt: Attempt) -> str | None:
        """As much as is likely to be changed along with it, which saves finding each file."""
        path = attempt.target
        around = [self._disposable(path), folder_of(path) if attempt.verb is Verb.DELETE else None]
        entries = filter(None, [*around, path] if attempt.exists else [path])
        return next(filter(self._can_copy, entries), None)

    def _disposable(self, path: str) -> str | None:
        """The entry of a temporary or cache folder that the path is, or is in."""
        while (folder := folder_of(path)) != path and path not in (self._home, self._project):
            if folder in _TEMPORARY or folder in self._cache_homes:
                return path
            path = folder
        return None

    def _can_copy(self, path: str) -> bool:
        return not self._holds_a_landmark(path) and can_be_copied(path)

    def _holds_a_landmark(self, path: str) -> bool:
        return any(within(place, [path]) for place in (*self._landmarks, *_TEMPORARY))
