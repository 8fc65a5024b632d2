"""Comparing an answer with what an earlier release gave."""


def holds(now, then):
    """Answers may gain keys, and sentences may change."""
    if isinstance(then, dict):
        return all(key == "text" or holds(now[key], value) for key, value in then.items())
    if isinstance(then, list):
        return len(now) == len(then) and all(map(holds, now, then))
    return now == then
