"""What the jobs share."""

import logging

from gofish.errors import ServiceError

log = logging.getLogger(__name__)

SECONDS_BETWEEN_SCANS = 13  # for work whose own worker has died, which is promised within 15 s


def report_failure(job: str, error: Exception) -> float:
    """Log it, and return the seconds to wait before the next round."""
    if isinstance(error, ServiceError) and error.code == "unavailable":
        return 0.5  # The client has logged why Redis is away.
    log.error("The %s job failed, and will try again.", job, exc_info=error)
    return 2
