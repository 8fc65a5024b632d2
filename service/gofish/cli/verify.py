"""`gofish verify`."""

import click


@click.command()
def verify() -> None:
    """Check a finished game's record."""
    raise click.ClickException("This command is not ready yet.")
