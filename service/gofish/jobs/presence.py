"""The presence job. It keeps those players online who only hold a stream or a wait, and so make no requests."""

import threading

from gofish.jobs.common import report_failure
from gofish.services.live.presence import SECONDS_BETWEEN_REFRESHES, Presence


def keep_refreshing(presence: Presence, stop: threading.Event) -> None:
    while not stop.wait(SECONDS_BETWEEN_REFRESHES):
        try:
            presence.refresh()
        except Exception as error:
            report_failure("presence", error)
