"""The peers' calls and sizes. These do not depend on the oracle's speed, so it is the quick one."""

import functools
from collections.abc import Iterator

from tests.benchmarks.judge import Judge
from tests.benchmarks.peers import FASTEST, Peers
from tests.benchmarks.referee import QuickReferee
from tests.benchmarks.rows import Row

# The fastest peer is given room to finish. The others would take hours to.
FASTEST_CAPS = {"max_calls": 5000, "max_seconds": 300}
OTHERS_CAPS = {"max_calls": 600, "max_seconds": 120}


def measure_peer(peer: str, peers: Peers, judge: Judge) -> Iterator[Row]:
    built = judge.built
    if peer != FASTEST and built.case.group != "original":
        return
    caps = FASTEST_CAPS if peer == FASTEST else OTHERS_CAPS
    with QuickReferee(built, "--assert=plain") as referee:  # this verdict reads no messages
        reduction = peers.reduce(peer, built, functools.cache(referee.shows_bug), **caps)
    yield judge.row(peer, reduction)
    if peer == FASTEST:
        with QuickReferee(built) as referee:
            reduction = peers.reduce(peer, built, functools.cache(referee.fails_alike), **caps)
        yield judge.row(peer, reduction, baseline=False)
