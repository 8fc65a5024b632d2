"""What the commands other than `gofish serve` run."""
