"""nginx as the baseline: the least that answering an HTTP request costs on one core."""

import os
import shutil
import socket
import subprocess
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from bench.processes import SERVER_CORE, taskset
from bench.report import InvalidRound
from tools.registry import PATIENCE_SECONDS
from tools.secured_kafka import NEW_KEY

NGINX = "nginx"
# Without a master process the one worker is the whole server. The header buffer takes a lookup
# in one read.
CONFIG = """
daemon off;
master_process off;
pid nginx.pid;
events {{ worker_connections 4096; }}
http {{
  access_log off;
  server_tokens off;
  keepalive_requests 4000000000;
  client_header_buffer_size 4k;
  client_max_body_size 0;
  default_type application/json;
  client_body_temp_path .; proxy_temp_path .; fastcgi_temp_path .;
  uwsgi_temp_path .; scgi_temp_path .;
  server {{ listen 127.0.0.1:{port}{tls}; return 200 "{body}"; }}
}}
"""
TLS = " ssl; ssl_protocols TLSv1.3; ssl_certificate nginx.crt; ssl_certificate_key nginx.key"
HEADERS = (
    "HTTP/1.1 200 OK\r\nServer: nginx\r\nDate: Thu, 01 Jan 1970 00:00:00 GMT\r\n"
    "Content-Type: application/json\r\nContent-Length: 1000\r\nConnection: keep-alive\r\n\r\n"
)


@dataclass(frozen=True)
class Nginx:
    url: str
    pid: int
    ready_seconds: float


@contextmanager
def nginx(folder: Path, reply_bytes: float = 0, *, tls: bool = False) -> Iterator[Nginx]:
    """Answers every request from memory with `reply_bytes` bytes, headers included."""
    program = shutil.which("nginx", path=f"{os.environ.get('PATH', '')}:/usr/sbin")
    if program is None:
        raise InvalidRound("nginx is not installed: run `scripts/setup bench`")
    with socket.create_server(("127.0.0.1", 0)) as placeholder:
        port = placeholder.getsockname()[1]
    config = folder / "nginx.conf"
    body = "0" * max(round(reply_bytes) - len(HEADERS), 1)
    config.write_text(CONFIG.format(port=port, tls=TLS if tls else "", body=body))
    if tls:
        files = ["-keyout", str(folder / "nginx.key"), "-out", str(folder / "nginx.crt")]
        request = ["openssl", "req", "-x509", *NEW_KEY, "-subj", "/CN=nginx", *files]
        subprocess.run(request, capture_output=True, check=True)
    command = [*taskset(SERVER_CORE), program, "-p", str(folder), "-c", str(config), "-e", "stderr"]
    started = time.perf_counter()
    with subprocess.Popen(command) as process:
        try:
            while not _is_listening(port):
                if process.poll() is not None or time.perf_counter() > started + PATIENCE_SECONDS:
                    raise InvalidRound("nginx did not start")
                time.sleep(0.001)  # nginx announces nothing.
            url = f"{'https' if tls else 'http'}://127.0.0.1:{port}"
            yield Nginx(url, process.pid, time.perf_counter() - started)
        finally:
            process.kill()


def _is_listening(port: int) -> bool:
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0
