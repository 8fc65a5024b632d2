"""`gofish play`."""

import click


@click.command()
def play() -> None:
    """Play in the terminal."""
    raise click.ClickException("This command is not ready yet.")
