"""Reads the project's Markdown, and runs its `console` blocks as a reader would."""

import os
import re
import select
import shutil
import signal
import subprocess
from contextlib import ExitStack
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from urllib.parse import urlsplit

from tools.registry import PATIENCE_SECONDS, READY_PREFIX, environment, program

ROOT = Path(__file__).parents[2]
FENCE = re.compile(r"^```(\w*)\n(.*?)^```$", re.MULTILINE | re.DOTALL)
LOCAL_ADDRESS = re.compile(r"\b(localhost|127\.0\.0\.1):(\d+)")
TIME = re.compile(r"\d{4}-\d\d-\d\d \d\d:\d\d:\d\d")
DEFAULT_PORT = "8081"


@dataclass
class Step:
    """A command after `$ `, continued after `> `, and the output shown below it, if any."""

    command: str
    shown: str

    @property
    def is_refused(self):
        return re.search(r"^tenet: ", self.shown, re.MULTILINE) is not None

    def shows(self, output):
        """`...` stands for any text, and a time for any time."""
        pieces = (re.escape(piece) for piece in TIME.sub("TIME", self.shown).split("..."))
        return re.fullmatch(".*".join(pieces), TIME.sub("TIME", output).strip(), re.DOTALL)


class Page:
    def __init__(self, path):
        self.path = ROOT / path
        self.text = self.path.read_text()
        self.prose = FENCE.sub("", self.text)

    def blocks(self, language):
        return [body for name, body in FENCE.findall(self.text) if name == language]

    def steps(self):
        step = re.compile(r"^\$ (.*(?:\n> .*)*)\n((?:(?!\$ ).*\n)*)", re.MULTILINE)
        return [
            Step(command.replace("\n> ", "\n"), shown.strip())
            for block in self.blocks("console")
            for command, shown in step.findall(block)
        ]

    def relative_links(self):
        targets = re.findall(r"\]\(([^)\s]+)\)", re.sub(r"`[^`\n]*`", "", self.prose))
        return [target for target in targets if not urlsplit(target).scheme]

    def anchors(self):
        """As GitHub makes them from headings."""
        headings = re.findall(r"^#+ (.*)", self.prose, re.MULTILINE)
        return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}

    def rows(self):
        lines = (line for line in self.prose.splitlines() if line.startswith("| "))
        return [line[2:-2].split(" | ") for line in lines]


@cache
def help_of(*command):
    arguments = [program(), *command, "--help"]
    return subprocess.check_output(arguments, env=environment(), text=True)


def commands_under(*command):
    listing = help_of(*command).partition("\nCommands:\n")[2]
    return re.findall(r"^  (\w+)", listing, re.MULTILINE)


class Terminal(ExitStack):
    """A shell in a stand-in for a built checkout. Servers get free ports for those shown."""

    def __init__(self, folder):
        super().__init__()
        self.folder = folder
        self.ports = {}
        self._node_env = {}
        (folder / "build").mkdir()
        (folder / "build/tenet").symlink_to(program().resolve())
        shutil.copy(ROOT / "Makefile", folder)
        for name in ("tour", "schemas"):
            shutil.copytree(ROOT / "examples" / name, folder / "examples" / name)
        self.env = {
            name: value
            for name, value in environment().items()
            # An outer `make` would pass its choice of build on, and curl would use a proxy.
            if not re.fullmatch(r"MAKE.*|MFLAGS|PRESET|DEPS|ARGS|.*_PROXY", name.upper())
        } | {
            "PATH": f"{folder / 'build'}:{os.environ['PATH']}",
            "XDG_CONFIG_HOME": str(folder / "config"),
            "TENET_LISTEN": "127.0.0.1:0",
        }

    def use_broker(self, address, topic):
        self.ports["9092"] = address.rpartition(":")[2]
        self.env["TENET_BOOTSTRAP_SERVER"] = address
        self._node_env = {
            "TENET_KAFKA_TOPIC": topic,
            "TENET_ELECTION_TIMEOUT": str(int(PATIENCE_SECONDS)),
        }

    def run(self, command):
        """Returns the status and the screen. A server, which ends in `&`, is left running."""
        if command.endswith(" &"):
            return 0, self.serve(command.removesuffix(" &"))
        result = subprocess.run(
            ["bash", "-o", "pipefail", "-c", self._with_real_ports(command)],
            cwd=self.folder,
            env=self.env,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            timeout=PATIENCE_SECONDS,
        )
        return result.returncode, self._with_shown_ports(result.stdout)

    def serve(self, command):
        listen = re.search(r" --listen 127\.0\.0\.1:(\d+)", command)
        port = listen[1] if listen else DEFAULT_PORT
        command = self._with_real_ports(command.replace(listen[0], "") if listen else command)
        process = subprocess.Popen(
            ["bash", "-c", f"exec {command}"],
            cwd=self.folder,
            env=self.env | (self._node_env if " --kafka " in command else {}),
            stdout=subprocess.PIPE,
            start_new_session=True,
        )
        self.callback(interrupt, process)
        screen = ""
        while not screen.endswith("/ui/\n"):
            assert select.select([process.stdout], [], [], PATIENCE_SECONDS)[0], screen
            piece = os.read(process.stdout.fileno(), 4096)
            assert piece, f"{command} ended after printing: {screen}"
            screen += piece.decode()
        url = screen.partition(READY_PREFIX)[2].split()[0]
        self.ports[port] = str(urlsplit(url).port)
        if port == DEFAULT_PORT:
            self.env["TENET_URL"] = url
        return self._with_shown_ports(screen)

    def _with_real_ports(self, command):
        """Fails on a port that is not ours, so that no example reaches someone else's server."""
        return LOCAL_ADDRESS.sub(lambda found: f"{found[1]}:{self.ports[found[2]]}", command)

    def _with_shown_ports(self, output):
        shown = {real: port for port, real in self.ports.items()}
        return LOCAL_ADDRESS.sub(lambda at: f"{at[1]}:{shown.get(at[2], at[2])}", output)


def interrupt(process):
    """Ctrl-C, which reaches `make` and its child alike."""
    with process:
        os.killpg(process.pid, signal.SIGINT)
        try:
            process.wait(PATIENCE_SECONDS)
        except subprocess.TimeoutExpired:
            os.killpg(process.pid, signal.SIGKILL)
            raise
