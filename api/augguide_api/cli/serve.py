"""`serve`."""

from typing import Annotated

from typer import Option


def serve(
    host: Annotated[str, Option(help="The address to listen on. Any but loopback needs AUGGUIDE_TOKEN.")] = "127.0.0.1",
    port: Annotated[int, Option(min=0, max=65535, metavar="N")] = 8000,
) -> None:
    """Serve the HTTP API."""
    from augguide_api.http.server import serve_forever

    serve_forever(host, port)
