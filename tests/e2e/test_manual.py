"""The README and the manual say what the program does.

A page's `console` blocks are run in order, and must print what they show. An `sh` block needs
something of the reader's, such as an address, so only its commands and flags are checked.
"""

import re
import subprocess

import pytest
from e2e.manual import ROOT, Page, Step, Terminal, commands_under, help_of

from tools.cluster import new_topic_name
from tools.registry import Client, program

MANUAL = sorted(str(path.relative_to(ROOT)) for path in ROOT.glob("docs/*.md"))
MARKDOWN = MANUAL + sorted(
    str(path.relative_to(ROOT)) for name in ("*.md", "*/README.md") for path in ROOT.glob(name)
)
NEEDS_KAFKA = re.compile(r":9092\b|tenet (topic|produce|consume) ")
FLAG = re.compile(r"(?<![\w-])--[a-z][\w.-]*")
WHAT_EXAMPLES_ASSUME = """
#include <iostream>
using namespace tenet;
extern fleet::Trip trip;
extern avro::Schema writer;
extern std::string bytes;
"""


@pytest.fixture
def terminal(tmp_path):
    with Terminal(tmp_path) as terminal:
        yield terminal


def follow(steps, terminal):
    assert steps
    for step in steps:
        status, output = terminal.run(step.command)
        transcript = f"$ {step.command}\n{output}"
        assert status == (1 if step.is_refused else 0), transcript
        if step.shown:
            assert step.shows(output), f"{transcript}\nThe page shows:\n{step.shown}"
        else:
            assert '"error_code"' not in output, transcript


def documented_settings():
    """Each setting's default, from the tables whose rows start with names."""
    rows = (row for row in Page("docs/settings.md").rows() if row[0].startswith("`"))
    return [(name, row[1]) for row in rows for name in re.findall(r"`(.+?)`", row[0])]


def real_settings():
    """Each setting's default, or None where `--help` gives none."""
    options = help_of("serve").partition("\n\nEach option")[0].split("\n  --")[1:]
    found = (re.fullmatch(r"(\S+).*?(?: \[(\S+)\])?", text.strip(), re.DOTALL) for text in options)
    return {option[1]: option[2] for option in found if option[1] != "config"}


def test_shown_output_is_compared():
    step = Step("", "Added version 1 at 2027-01-02 09:15:00\n...\n[1,2]")
    assert step.shows("Added version 1 at 2031-12-24 18:00:59\nany\nlines\n[1,2]\n")
    assert not step.shows("Added version 2 at 2027-01-02 09:15:00\nany\n[1,2]")
    assert not step.shows("Added version 1 at 2027-01-02 09:15:00\nany\n[1,2]\nmore")


def test_the_readme_s_two_commands_build_and_then_run_or_test(terminal):
    lines = Page("README.md").blocks("sh")[0].splitlines()
    assert [line.split()[:2] for line in lines] == [["make", "run"], ["make", "test"]]
    assert lines[0].endswith(f" http://{real_settings()['listen']}")
    for target, last in (("run", "build/tenet serve"), ("test", "pytest")):
        command = ["make", "--dry-run", target]
        recipe = subprocess.check_output(command, cwd=ROOT, env=terminal.env, text=True)
        assert re.search(f"scripts/setup .*cmake --build .*{last}", recipe, re.DOTALL)


def test_the_tour_works_after_make_run(terminal):
    screen = terminal.serve("make --old-file=build run")
    assert "Tenet is listening on http://127.0.0.1:8081\n" in screen
    assert (terminal.folder / "tenet-data/tenet.db").exists()
    readme = Page("README.md")
    follow(readme.steps(), terminal)

    with Client(terminal.env["TENET_URL"]) as client:
        (path,) = re.findall(r"<http://127\.0\.0\.1:8081(/.*?)>", readme.prose)
        assert "<title>Tenet</title>" in client.request("GET", path).text
        (refusal,) = (step.shown for step in readme.steps() if step.is_refused)
        corrected = {"schema": refusal.partition("This corrected schema passes:")[2]}
        added = client.request("POST", "/subjects/orders-value/versions", corrected)
        assert added.json["version"] == 3


@pytest.mark.parametrize("path", [path for path in MANUAL if Page(path).blocks("console")])
def test_a_page_s_examples_work(path, terminal, request):
    steps = Page(path).steps()
    if any(NEEDS_KAFKA.search(step.command) for step in steps):
        terminal.use_broker(request.getfixturevalue("broker").address, new_topic_name())
    if not any(step.command.startswith("tenet serve") for step in steps):
        terminal.serve("tenet serve")
    follow(steps, terminal)


def test_every_command_and_flag_that_is_shown_exists():
    command_line = re.compile(
        r"(?:^|[`|]|^\$) *(?:build/)?tenet ([a-z]+\b(?!:)[^`|#\n]*)", re.MULTILINE
    )
    shown = [(path, line) for path in MARKDOWN for line in command_line.findall(Page(path).text)]
    assert len(shown) > 50
    for path, line in shown:
        first, *rest = line.split()
        assert first in commands_under(), (path, line)
        command = [first]
        if rest and commands_under(first):
            assert rest[0] in commands_under(first), (path, line)
            command.append(rest[0])
        assert set(FLAG.findall(line)) <= set(FLAG.findall(help_of(*command))), (path, line)


@pytest.mark.parametrize("name", ["command-line", "concepts", "clusters", "security", "migration"])
def test_flags_that_a_page_names_exist(name):
    commands = [[command] for command in commands_under()]
    commands += [[group, action] for group in commands_under() for action in commands_under(group)]
    known = {flag for command in commands for flag in FLAG.findall(help_of(*command))}
    named = set(FLAG.findall(" ".join(re.findall(r"`(--[^`]+)`", Page(f"docs/{name}.md").prose))))
    assert named
    assert named <= known


def test_the_library_s_examples_compile(tmp_path):
    schemas = [ROOT / "examples/schemas" / name for name in ("stop.avsc", "trip.avsc")]
    subprocess.run([program(), "codegen", *schemas, "--output-dir", tmp_path], check=True)
    blocks = Page("docs/library.md").blocks("cpp")
    assert blocks
    include = re.compile(r"^#include.*\n", re.MULTILINE)
    source = "".join(include.findall("".join(blocks))) + WHAT_EXAMPLES_ASSUME
    for number, block in enumerate(blocks):
        source += f"void example_{number}() {{\n{include.sub('', block)}}}\n"
    (tmp_path / "examples.cpp").write_text(source)
    compiler = ["g++", "-std=c++20", "-fsyntax-only", "-I", ROOT / "include"]
    subprocess.run([*compiler, tmp_path / "examples.cpp"], check=True)


@pytest.mark.parametrize("path", MARKDOWN)
def test_links_and_anchors_resolve(path):
    page = Page(path)
    for link in page.relative_links():
        name, _, anchor = link.partition("#")
        target = page.path.parent / name if name else page.path
        assert target.exists(), link
        assert not anchor or anchor in Page(target).anchors(), link


def test_the_readme_lists_every_page():
    table = "\n".join(row[0] for row in Page("README.md").rows())
    assert sorted(re.findall(r"\((docs/.+?)\)", table)) == MANUAL


def test_every_setting_is_listed_once_with_its_default():
    documented, real = documented_settings(), real_settings()
    assert sorted(name for name, _ in documented) == sorted(real)
    for name, default in documented:
        value = re.fullmatch(r"`([^`]+)`|([\d,]+)", default)
        given = value and (value[1] or value[2].replace(",", ""))
        # The default of `threads` depends on the machine, so the page describes it in words.
        assert given == (None if name == "threads" else real[name]), name


def test_every_command_is_on_the_command_line_page():
    page = Page("docs/command-line.md")
    listed = set(re.findall(r"`(\w+)`", " ".join(row[0] for row in page.rows())))
    assert "serve" in commands_under()
    assert set(commands_under()) <= listed

    described = page.text + Page("docs/security.md").text
    for command in commands_under():
        for action in commands_under(command):
            assert f"{command} {action}" in described
