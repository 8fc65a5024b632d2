"""What a primary's CLUSTER NODES says of whether the rest of the cluster may replace it. This module does no I/O."""

from collections.abc import Callable

from gofish.domain.table.state import Millis

# Nodes ping each other at no fixed rate, but by default at least every 7.5 s. So an old pong alone shows nothing until
# it is older than that. A ping that goes unanswered shows it sooner.
MILLIS_FOR_A_PONG: Millis = 1000
MILLIS_OF_SILENCE: Millis = 8000


def replicas_in_doubt(nodes: str, now: Millis, is_reachable: Callable[[int], bool]) -> int:
    """The primary's known replicas if most primaries are out of touch with it, and otherwise 0.

    It takes the votes of most primaries to promote a replica. `now` is by the primary's clock, and `is_reachable` says
    whether the service can reach the owner of a slot.
    """
    own_id, primaries_of_replicas, is_in_touch = "", [], []
    for line in nodes.splitlines():
        node_id, _, flags, primary_id, ping_sent, pong_received, _, link, *slots = line.split()
        primaries_of_replicas.append(primary_id)
        if "myself" in flags:
            own_id = node_id
            is_in_touch.append(True)
        elif slots:  # Only a primary that has slots has a vote.
            is_overdue = int(ping_sent) > 0 and now - int(ping_sent) > MILLIS_FOR_A_PONG
            is_silent = is_overdue or now - int(pong_received) > MILLIS_OF_SILENCE or link != "connected"
            is_in_touch.append(not is_silent and is_reachable(int(slots[0].partition("-")[0])))
    return primaries_of_replicas.count(own_id) if 2 * is_in_touch.count(False) > len(is_in_touch) else 0
