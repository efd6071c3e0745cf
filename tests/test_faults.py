"""What can go wrong around the program: signals, a full disk, a busy port, damaged files."""

import os
import signal
import socket
import subprocess
import sys
import time
from pathlib import Path

import pandas as pd
import pytest

from benchmarks.logs import write_call_log
from explorer.core import folders
from explorer.core.errors import InputError
from explorer.export.files import refuse_to_overwrite
from explorer.export.tables import write_csv_folder
from explorer.progress import Progress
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
def test_a_file_of_an_input_folder_is_an_input_by_whatever_path(tmp_path):
    case, outside = tmp_path / "case", tmp_path / "outside.csv"
    calls = case / "march" / "calls.csv"
    calls.parent.mkdir(parents=True)
    for path in (calls, outside):
        path.write_text("source,target\na,b\n")
    (case / "linked.csv").symlink_to(outside)
    (tmp_path / "shortcut").symlink_to(calls.parent)
    os.link(calls, tmp_path / "hard.csv")
    for output in (
        outside,
        tmp_path / "hard.csv",
        tmp_path / "shortcut" / "calls.csv",
        case / "new" / ".." / "march" / "calls.csv",
        case / "March" / "CALLS.csv",
    ):
        with pytest.raises(InputError, match="is an input"):
            refuse_to_overwrite([case], [output])
    assert "is an input" in refusal("export", case, "--out", calls)
    assert calls.read_text() == "source,target\na,b\n"


def test_our_own_output_in_an_input_folder_may_be_renewed_unless_it_is_named_as_input(tmp_path):
    (earlier := tmp_path / "vertices.csv").write_text("id,level,load\n")
    refuse_to_overwrite([tmp_path], [earlier, tmp_path / "new.csv"])
    with pytest.raises(InputError, match="is an input"):
        refuse_to_overwrite([tmp_path, earlier], [earlier])


@pytest.mark.parametrize("open_in_excel", ["first.csv", "second.csv", "last.csv"])
def test_tables_are_replaced_all_or_none(tmp_path, monkeypatch, open_in_excel):
    def replace_as_windows_does(source, target):
        if target.name == open_in_excel:
            raise PermissionError(13, "Access is denied")
        os.replace(source, target)  # noqa: PTH105

    def contents():
        return {path.name: path.read_text() for path in tmp_path.iterdir()}

    before = {name: f"earlier {name}" for name in ("first.csv", "second.csv", "last.csv")}
    for name, text in before.items():
        (tmp_path / name).write_text(text)
    tables = dict.fromkeys(
        ["first", "new", "second", "last"], pd.DataFrame(columns=["id", "level", "load"])
    )
    with monkeypatch.context() as windows:
        windows.setattr(Path, "replace", replace_as_windows_does)
        with pytest.raises(InputError, match=f"{open_in_excel} cannot be replaced.*close it"):
            write_csv_folder(tables, tmp_path, Progress())
    assert contents() == before
    write_csv_folder(tables, tmp_path, Progress())
    assert contents() == {f"{name}.csv": "id,level,load\n" for name in tables}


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


def started_until(sign, *arguments, command=COMMAND):
    process = subprocess.Popen(
        [*command, *map(str, arguments)], cwd=ROOT, stderr=subprocess.PIPE, text=True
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


NEVER_ENDS_A_SAVE = """
import os, time
from explorer.cli import main
os.fsync = lambda _: time.sleep(600)
main()
"""


def test_a_kill_during_a_save_leaves_the_earlier_file_whole(tmp_path):
    saved = tmp_path / "case.density"
    saved.write_bytes(b"earlier")

    def is_writing(_):
        time.sleep(0.02)
        return any(draft.stat().st_size for draft in tmp_path.glob(".*.part"))

    command = [sys.executable, "-c", NEVER_ENDS_A_SAVE]
    process = started_until(
        is_writing, "export", DEMOS / "calls.csv", "--out", saved, command=command
    )
    process.kill()
    process.communicate()
    assert saved.read_bytes() == b"earlier"


# A command that is stuck in the middle of an upload and a save.
STUCK = """
import sys, time
from pathlib import Path
from explorer.app.uploads import Uploads
from explorer.cli.running import run
from explorer.export.files import replacing
from explorer.core.folders import drafts_folder

def work(progress):
    Uploads(drafts_folder()).begin("calls.csv", 9)
    with replacing(Path(sys.argv[1])):
        print("ready", flush=True)
        time.sleep(60)

run(work)
"""


@pytest.fixture
def stuck(tmp_path, monkeypatch):
    def start(name):
        line = [sys.executable, "-c", STUCK, tmp_path / name]
        started.append(subprocess.Popen(line, cwd=ROOT, stdout=subprocess.PIPE))
        assert started[-1].stdout.readline().strip() == b"ready"
        return started[-1]

    started = []
    monkeypatch.setenv(folders.ROOT_VARIABLE, str(tmp_path / "home"))
    yield start
    for process in started:
        process.kill()
        process.communicate()


def left_in(folder):
    """The uploads and the saves that were begun."""
    saves = sorted(path.name.split(".")[1] for path in folder.glob(".*.part"))
    return len(list(folder.rglob("calls.csv"))), saves


def test_the_next_start_tidies_up_after_a_kill_but_not_after_the_living(tmp_path, stuck):
    stuck("living")
    killed = stuck("killed")
    killed.kill()
    killed.wait()
    (users := tmp_path / "home" / "drafts" / "letters").mkdir()
    assert left_in(tmp_path) == (2, ["killed", "living"])
    refusal("analyze", tmp_path / "missing.csv")
    assert left_in(tmp_path) == (1, ["living"])
    assert users.exists()


@posix_only
def test_ctrl_c_and_ctrl_backslash_leave_no_draft_even_of_work_that_cannot_stop(tmp_path, stuck):
    processes = {stop: stuck(stop.name) for stop in (signal.SIGINT, signal.SIGQUIT)}
    for stop, process in processes.items():
        process.send_signal(stop)
    assert [process.wait(30) for process in processes.values()] == [130, 130]
    assert [path for path in tmp_path.rglob("*") if path.is_file()] == []


@posix_only
def test_private_folders_are_private_and_never_another_users(tmp_path, monkeypatch):
    monkeypatch.setenv(folders.ROOT_VARIABLE, str(tmp_path))
    (tmp_path / "cases").mkdir(mode=0o755)
    assert folders.cases_folder().stat().st_mode & 0o777 == 0o700
    monkeypatch.setattr(os, "getuid", lambda: tmp_path.stat().st_uid + 1)
    with pytest.raises(PermissionError, match="another user"):
        folders.cases_folder()


@posix_only
@pytest.mark.parametrize("stop", ["SIGINT", "SIGTERM", "SIGHUP"])
def test_the_apps_private_folder_goes_when_it_stops(tmp_path, stop):
    with serving(env=os.environ | {"DENSITY_EXPLORER_HOME": str(tmp_path)}) as app:
        (folder,) = tmp_path.glob("drafts/*/")
        assert folder.stat().st_mode & 0o077 == 0
        app.send_signal(getattr(signal, stop))
        assert app.wait(30) == 0
    assert list(tmp_path.glob("drafts/*")) == []


def run_small_kernel(folder, first="", **environment):
    """Whether a kernel had to be compiled."""
    (folder / "doubling.py").write_text(
        "from explorer.core.kernels import kernel\n@kernel\ndef double(x): return 2 * x\n"
    )
    script = f"{first}\nfrom doubling import double as f; print(f(21), len(f.stats.cache_misses))"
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
@pytest.mark.parametrize("writable", ["home", "temporary", "nothing"])
def test_kernels_run_from_a_read_only_install(tmp_path, writable):
    for name in {"__pycache__", "home", "temporary"} - {writable}:
        (tmp_path / name).write_text("a file in the folder's place stops even root")
    first = f"import tempfile; tempfile.tempdir = {str(tmp_path / 'temporary')!r}"
    home = {folders.ROOT_VARIABLE: str(tmp_path / "home")}
    assert run_small_kernel(tmp_path, first, **home)
    if writable != "nothing":
        assert not run_small_kernel(tmp_path, first, **home)
        (cached,) = (tmp_path / writable).rglob("*.nbc")
        assert cached.stat().st_mode & 0o077 == 0
