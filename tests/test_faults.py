"""What can go wrong around the program: signals, a full disk, a busy port, damaged files."""

import os
import signal
import socket
import subprocess
import sys
import time

import pytest

from benchmarks.logs import write_call_log
from tests.browser.driver import COMMAND, serving
from tests.helpers import DEMOS, ROOT, refusal, run

posix_only = pytest.mark.skipif(os.name != "posix", reason="needs POSIX signals and limits")


def test_a_busy_port_is_named():
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        assert f"Port {port} is in use" in refusal("--no-browser", "--port", port)


def test_an_output_never_overwrites_an_input(tmp_path):
    edges = tmp_path / "levels.csv"
    edges.write_text("source,target\na,b\n")
    os.link(edges, tmp_path / "same.html")
    for command in (
        ["analyze", edges, "--out", tmp_path],
        ["analyze", DEMOS / "karate.csv", "--nodes", edges, "--out", tmp_path],
        ["export", edges, "--out", edges],
        ["report", edges, "--out", tmp_path / "same.html"],
    ):
        assert "is an input" in refusal(*command)
    assert edges.read_text() == "source,target\na,b\n"


@posix_only
@pytest.mark.parametrize("name", ["tables", "case.density", "members.xlsx", "report.html"])
def test_a_full_disk_leaves_what_was_saved_before(tmp_path, name):
    import resource

    def contents():
        return {path: path.read_bytes() for path in tmp_path.rglob("*") if path.is_file()}

    def little_room():
        resource.setrlimit(resource.RLIMIT_FSIZE, (4096, 4096))

    command = ["export" if "." in name else "analyze", "--out", tmp_path / name]
    run(*command, DEMOS / "karate.csv", check=True)
    before = contents()
    message = refusal(*command, DEMOS / "calls.csv", preexec_fn=little_room)
    assert "Free some space" in message
    assert contents() == before


@pytest.fixture(scope="module")
def long_log(tmp_path_factory):
    return write_call_log(tmp_path_factory.mktemp("log"), 400_000)


def started_until(sign, *arguments):
    process = subprocess.Popen(
        [*COMMAND, *map(str, arguments)], cwd=ROOT, stderr=subprocess.PIPE, text=True
    )
    while not sign(process):
        assert process.poll() is None, "the command ended before it could be interrupted"
    return process


@posix_only
@pytest.mark.parametrize("stage", ["", "Laying out"])
def test_ctrl_c_ends_a_stage_quietly_and_writes_nothing(tmp_path, long_log, stage):
    def has_reached(process):
        return process.stderr.readline().startswith(stage)

    process = started_until(has_reached, "report", long_log, "--out", tmp_path / "page.html")
    process.send_signal(signal.SIGINT)
    assert process.communicate(timeout=30)[1].endswith("Stopped.\n")
    assert (process.returncode, list(tmp_path.iterdir())) == (130, [])


def test_a_kill_during_a_save_leaves_the_earlier_file_whole(tmp_path, long_log):
    saved = tmp_path / "case.density"
    saved.write_bytes(b"earlier")

    def is_writing(_):
        time.sleep(0.002)
        return any(draft.stat().st_size for draft in tmp_path.glob(".*.part"))

    process = started_until(is_writing, "export", long_log, "--out", saved)
    process.kill()
    process.communicate()
    assert saved.read_bytes() == b"earlier"


@posix_only
@pytest.mark.parametrize("stop", ["SIGINT", "SIGTERM", "SIGHUP"])
def test_the_apps_private_folder_goes_when_it_stops(tmp_path, stop):
    with serving(env=os.environ | {"DENSITY_EXPLORER_HOME": str(tmp_path)}) as app:
        (folder,) = tmp_path.glob("drafts/*/")
        assert folder.stat().st_mode & 0o077 == 0
        app.send_signal(getattr(signal, stop))
        assert app.wait(30) == 0
    assert list(tmp_path.glob("drafts/*")) == []


def run_small_kernel(folder, **environment):
    """Whether a kernel had to be compiled."""
    (folder / "doubling.py").write_text(
        "from explorer.kernels import kernel\n@kernel\ndef double(x): return 2 * x\n"
    )
    script = "from doubling import double; print(double(21), len(double.stats.cache_misses))"
    environment = os.environ | {"PYTHONPATH": str(ROOT), "NUMBA_CACHE_DIR": ""} | environment
    output = subprocess.check_output([sys.executable, "-c", script], cwd=folder, env=environment)
    assert output.split()[0] == b"42"
    return output.split()[1] == b"1"


@pytest.mark.parametrize("suffix", ["nbi", "nbc"])
def test_a_damaged_kernel_cache_is_compiled_again(tmp_path, suffix):
    assert run_small_kernel(tmp_path)
    (cached,) = tmp_path.rglob(f"*.{suffix}")
    cached.write_bytes(cached.read_bytes()[:100] + bytes(50) + cached.read_bytes()[150:])
    assert run_small_kernel(tmp_path)
    assert not run_small_kernel(tmp_path)


@posix_only
def test_kernels_are_cached_elsewhere_if_the_install_folder_cannot_be_written(tmp_path):
    (tmp_path / "__pycache__").write_text("a file in the folder's place stops even root")
    home = {"HOME": str(tmp_path / "home"), "XDG_CACHE_HOME": str(tmp_path / "home")}
    assert run_small_kernel(tmp_path, **home)
    assert not run_small_kernel(tmp_path, **home)
    (cached,) = tmp_path.rglob("*.nbc")
    assert cached.stat().st_mode & 0o077 == 0
