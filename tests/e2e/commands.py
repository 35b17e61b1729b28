"""The commands, as a person or a script runs them."""

import json
import os
import pty
import re
import select
import subprocess
from contextlib import contextmanager, suppress

from e2e.api import compact

from tools.registry import PATIENCE_SECONDS, environment, program


def run(*arguments, lines=(), env=None, **options):
    """Runs `tenet` to its end. A line that is not text is sent as JSON."""
    return run_program([program().resolve(), *arguments], lines, env=environment(env), **options)


def run_program(command, lines, **options):
    text = "".join(f"{line if isinstance(line, str) else compact(line)}\n" for line in lines)
    options = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE} | options
    return subprocess.run(command, input=text, text=True, timeout=PATIENCE_SECONDS, **options)


def printed(result):
    assert result.returncode == 0, result.stderr
    return result.stdout.splitlines()


def refused(result, *words, status=1):
    assert result.returncode == status, result.stderr
    for word in words:
        assert word in result.stderr, result.stderr


class Tenet:
    """The program, with `variables` set. Arguments may be paths and numbers."""

    def __init__(self, url=None, **variables):
        self.env = ({"TENET_URL": url} if url else {}) | {k: str(v) for k, v in variables.items()}

    def __call__(self, *arguments, **options):
        return run(*map(str, arguments), env=self.env, **options)

    def text(self, *arguments, **options):
        return "\n".join(printed(self(*arguments, **options)))

    def json(self, *arguments, status=0, **options):
        result = self(*arguments, "--output", "json", **options)
        assert result.returncode == status, result.stderr
        return json.loads(result.stdout)

    def table(self, *arguments):
        return rows_of(self.text(*arguments))

    def start(self, *arguments, **options):
        options = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "bufsize": 0} | options
        command = [program().resolve(), *map(str, arguments)]
        return subprocess.Popen(command, env=environment(self.env), **options)

    @contextmanager
    def running(self, *arguments, **options):
        """As `start`, and kills the program at the end of the block."""
        with self.start(*arguments, **options) as process:
            try:
                yield process
            finally:
                process.kill()
                if process.stdin:
                    with suppress(BrokenPipeError):
                        process.stdin.close()

    def answering(self, answer, *arguments, prompt="[y/N] ", meanwhile=None):
        """Runs at a terminal, and types `answer` at the prompt. `stderr` is the screen."""
        screen, terminal = pty.openpty()
        with self.running(*arguments, stdin=terminal, stderr=terminal) as process:
            os.close(terminal)
            try:
                shown = read_until(screen, prompt)
                if meanwhile:
                    meanwhile()
                os.write(screen, f"{answer}\n".encode())
                output, _ = process.communicate(timeout=PATIENCE_SECONDS)
                while piece := _read(screen):
                    shown += piece.decode()
            finally:
                os.close(screen)
        return subprocess.CompletedProcess(arguments, process.returncode, output.decode(), shown)


def _read(descriptor):
    assert select.select([descriptor], [], [], PATIENCE_SECONDS)[0], "nothing was printed"
    try:
        return os.read(descriptor, 1)
    except OSError:  # How a terminal says that its program has ended.
        return b""


def read_until(descriptor, ending):
    shown = b""
    while not shown.endswith(ending.encode()):
        piece = _read(descriptor)
        assert piece, shown
        shown += piece
    return shown.decode()


def rows_of(text):
    """The last table of `text`, cut at the columns of its headings, so only if it is aligned."""
    heading, *lines = text.split("\n\n")[-1].splitlines()
    starts = [word.start() for word in re.finditer(r"\S+", heading)]
    cuts = list(zip(heading.lower().split(), starts, [*starts[1:], None], strict=True))
    return [{name: line[start:end].rstrip() for name, start, end in cuts} for line in lines]


def columns(rows, *names):
    return [tuple(row.get(name) for name in names) for row in rows]


def save(folder, files):
    """Writes each `path: content`, where content that is not text or bytes becomes JSON."""
    for name, content in files.items():
        path = folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        text = content if isinstance(content, str | bytes) else json.dumps(content, indent=2)
        path.write_bytes(text if isinstance(text, bytes) else text.encode())
    return folder
