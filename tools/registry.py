"""Starts the real registry program and talks to any registry over HTTP."""

import base64
import http.client
import json
import os
import select
import signal
import ssl
import subprocess
import tempfile
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self
from urllib.parse import quote, unquote, urlsplit

MEDIA_TYPE = "application/vnd.schemaregistry.v1+json"
READY_PREFIX = "Tenet is listening on "
PATIENCE_SECONDS = 60.0


def program() -> Path:
    """The program under test: $TENET_BIN, or the checkout's own build."""
    return Path(os.environ.get("TENET_BIN") or Path(__file__).parents[1] / "build" / "tenet")


def environment(extra: Mapping[str, str] | None = None) -> dict[str, str]:
    """The caller's environment without its TENET_* settings, plus `extra`."""
    inherited = {name: value for name, value in os.environ.items() if not name.startswith("TENET_")}
    return inherited | dict(extra or {})


def basic(name: str, password: str) -> str:
    """The value of an Authorization header."""
    return "Basic " + base64.b64encode(f"{name}:{password}".encode()).decode()


@dataclass(frozen=True)
class Reply:
    status: int
    headers: http.client.HTTPMessage
    text: str

    @property
    def json(self) -> Any:
        return json.loads(self.text)


class Client:
    """One keep-alive connection. Use one client per thread.

    Credentials in the URL are sent as Basic. For https, `ca` is the authority to trust and
    `certificate` a file with a client certificate and its key. `headers` go with every request.
    """

    def __init__(
        self,
        url: str,
        timeout: float = PATIENCE_SECONDS,
        *,
        ca: Path | None = None,
        certificate: Path | None = None,
        headers: Mapping[str, str] | None = None,
    ) -> None:
        parts = urlsplit(url)
        self.url = url
        self.headers = dict(headers or {})
        if parts.username is not None:
            password = unquote(parts.password or "")
            self.headers["Authorization"] = basic(unquote(parts.username), password)
        self._prefix = parts.path.rstrip("/")
        address = parts.netloc.rpartition("@")[2]
        self._connection = http.client.HTTPConnection(address, timeout=timeout)
        if parts.scheme == "https":
            tls = ssl.create_default_context(cafile=ca)
            if certificate is not None:
                tls.load_cert_chain(certificate)
            self._connection = http.client.HTTPSConnection(address, timeout=timeout, context=tls)

    def request(
        self, method: str, path: str, body: object = None, headers: Mapping[str, str] | None = None
    ) -> Reply:
        """Sends a str or bytes body as it is, and any other body as JSON. Never retries."""
        if body is not None and not isinstance(body, str | bytes):
            body = json.dumps(body)
        payload = body.encode() if isinstance(body, str) else body
        defaults = self.headers | ({} if payload is None else {"Content-Type": MEDIA_TYPE})
        self._drop_connection_closed_by_peer()
        try:
            self._connection.request(
                method, self._prefix + path, payload, defaults | dict(headers or {})
            )
            response = self._connection.getresponse()
            return Reply(response.status, response.headers, response.read().decode())
        except (OSError, http.client.HTTPException):
            self.close()
            raise

    def _drop_connection_closed_by_peer(self) -> None:
        sock = self._connection.sock
        if sock is not None and select.select([sock], [], [], 0)[0]:
            self.close()

    def close(self) -> None:
        self._connection.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


class StartError(RuntimeError):
    """The program ended, or stayed silent, instead of announcing its address."""

    def __init__(self, status: int, log: str) -> None:
        super().__init__(f"The registry did not start (status {status}):\n{log}")
        self.status = status
        self.log = log


class Server:
    """`tenet serve` on a free loopback port, running for the length of a `with` block.

    `data` is the data folder; None passes no --data, for another store or a config file.
    `wrapper` is a command that ends by executing its arguments, such as `taskset -c 0`.
    """

    def __init__(
        self,
        data: Path | None,
        flags: Sequence[str] = (),
        env: Mapping[str, str] | None = None,
        wrapper: Sequence[str] = (),
        listen: str | None = "127.0.0.1:0",
    ) -> None:
        self.data = data
        self.flags = list(flags)
        self.env = dict(env or {})
        self.wrapper = list(wrapper)
        self.listen = listen
        self.url = ""
        self._process: subprocess.Popen[str] | None = None
        self._log = tempfile.TemporaryFile("a+", errors="replace")  # noqa: SIM115

    @property
    def pid(self) -> int:
        return self._started().pid

    @property
    def running(self) -> bool:
        return self._process is not None and self._process.poll() is None

    @property
    def log(self) -> str:
        """What the program has written to standard error, over all its starts."""
        self._log.seek(0)
        return self._log.read()

    def start(self) -> None:
        command = [*self.wrapper, str(program()), "serve", *self.flags]
        if self.listen is not None:
            command += ["--listen", self.listen]
        if self.data is not None:
            command += ["--data", str(self.data)]
        self._process = subprocess.Popen(
            command, env=environment(self.env), stdout=subprocess.PIPE, stderr=self._log, text=True
        )
        output = self._process.stdout
        assert output is not None
        line = output.readline() if select.select([output], [], [], PATIENCE_SECONDS)[0] else None
        if line is None or not line.startswith(READY_PREFIX):
            raise StartError(self.wait() if line == "" else self.kill(), self.log)
        self.url = line.removeprefix(READY_PREFIX).strip()

    def stop(self, how: signal.Signals = signal.SIGTERM) -> int:
        """Signals the program, waits for it to end and returns its exit status."""
        self.send(how)
        return self.wait()

    def send(self, what: signal.Signals) -> None:
        self._started().send_signal(what)

    def kill(self) -> int:
        return self.stop(signal.SIGKILL)

    def restart(self) -> None:
        """Stops the program if it runs, then starts it on the same data. The URL changes."""
        self.stop()
        self.start()

    def client(self) -> Client:
        return Client(self.admin_url, ca=self.ca)

    @property
    def admin_password(self) -> str:
        """Empty unless the environment gives one."""
        return self.env.get("TENET_ADMIN_PASSWORD", "")

    @property
    def admin_url(self) -> str:
        return self.url_for("admin", self.admin_password) if self.admin_password else self.url

    def url_for(self, name: str, password: str) -> str:
        return self.url.replace("://", f"://{quote(name, safe='')}:{quote(password, safe='')}@")

    @property
    def ca(self) -> Path | None:
        """The file that verifies the server: the one it was given, or the one it generated."""
        if "--tls-ca" in self.flags:
            return Path(self.flags[self.flags.index("--tls-ca") + 1])
        return self.data / "ca.pem" if self.data and "--tls" in self.flags else None

    def _started(self) -> subprocess.Popen[str]:
        assert self._process is not None, "the server was never started"
        return self._process

    def wait(self) -> int:
        process = self._started()
        try:
            return process.wait(PATIENCE_SECONDS)
        finally:
            process.kill()
            if process.stdout is not None:
                process.stdout.close()

    def __enter__(self) -> Self:
        self.start()
        return self

    def __exit__(self, *_: object) -> None:
        self.stop()
        self._log.close()
