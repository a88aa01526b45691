"""What shows only in a process of its own."""

import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest

FIGURE_2 = str(Path(__file__).parents[2] / "examples" / "figure2.txt")
COMMAND = [sys.executable, "-m", "samplecomp"]


@pytest.mark.parametrize(
    ("arguments", "answer"),
    [
        (["--help"], "compress"),
        (["--version"], "samplecomp 0."),
        (["info", FIGURE_2], "maximum"),
        (["build", FIGURE_2], "{x3, x4}"),
        (["compress", FIGURE_2, "x3=1", "x4=0"], "{x3}"),
        (["reconstruct", FIGURE_2, "x3"], "x3=1"),
        (["verify", FIGURE_2], "valid"),
    ],
)
def test_small_jobs_load_no_compiler(arguments, answer):
    done = subprocess.run(
        [sys.executable, "-X", "importtime", *COMMAND[1:], *arguments], capture_output=True, text=True
    )
    loaded = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert (done.returncode, answer in done.stdout, "typer" in loaded) == (0, True, True)
    assert not loaded & {"numba", "pandas", "scipy", "sklearn", "matplotlib", "networkx"}


def test_a_closed_pipe_is_no_error_message():
    with subprocess.Popen(
        [*COMMAND, "generate", "cube", "20"], stdout=subprocess.PIPE, stderr=subprocess.PIPE
    ) as process:
        assert process.stdout.readline() == b"0" * 20 + b"\n"
        process.stdout.close()
        assert process.stderr.read() == b""
    assert process.returncode == 141


@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="needs /dev/full")
@pytest.mark.parametrize(
    "arguments", [["build", FIGURE_2], ["build", FIGURE_2, "-o", "/dev/full"], ["generate", "c5"]]
)
def test_a_full_disk_is_one_line(arguments):
    with open("/dev/full", "w") as full:
        done = subprocess.run([*COMMAND, *arguments], stdout=full, stderr=subprocess.PIPE, text=True)
    assert (done.returncode, done.stderr.count("\n")) == (2, 1)
    assert "No space left" in done.stderr


def test_ctrl_c_ends_a_command_quietly():
    with subprocess.Popen(
        [*COMMAND, "generate", "cube", "22"], stdout=subprocess.PIPE, stderr=subprocess.PIPE
    ) as process:
        process.stdout.readline()
        process.send_signal(signal.SIGINT)
        assert process.communicate()[1].strip() == b""
    assert process.returncode == 130
