"""`gofish serve`."""

import os
import platform

import click

from gofish.errors import StartupError
from gofish.settings import Settings, read_settings


@click.command()
@click.option("--host", metavar="ADDRESS", help=f"The address to listen on.  [default: {Settings.host}]")
@click.option("--port", metavar="N", help=f"The port to listen on; 0 takes a free one.  [default: {Settings.port}]")
@click.option("--workers", metavar="N", help=f"Worker processes.  [default: {Settings.workers}]")
@click.option("--data-dir", metavar="DIR", help="Where the private Redis keeps games.  [default: your data directory]")
def serve(**flags: str | None) -> None:
    """Run the service.

    Each flag is also a setting, such as GOFISH_PORT. Without GOFISH_REDIS_URL, a private Redis runs beside it.
    """
    if platform.system() == "Windows":
        raise click.ClickException("The server does not run on Windows itself. Run it in WSL: wsl --install")
    from gofish.server import master  # Only here, so that the other commands also work where gunicorn does not.

    try:
        master.serve(read_settings(os.environ, flags))
    except StartupError as error:
        raise click.ClickException(str(error)) from None
