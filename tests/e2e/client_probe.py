"""Drives tests/client_probe: one call of the C++ client."""

from e2e.commands import printed, run_program

from tools.registry import program


def probe(url, settings=None, call="list"):
    """Returns "ok", or the error's code and message."""
    pairs = {"schema.registry.url": url, "retries.wait.ms": 1, **(settings or {})}
    arguments = [call, *(f"{name}={value}" for name, value in pairs.items())]
    return "\n".join(
        printed(run_program([program().parent / "tests/client_probe", *arguments], []))
    )
