"""The Redis that `gofish serve` runs for itself when it is given none."""
