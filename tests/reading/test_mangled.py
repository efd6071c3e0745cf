"""Damaged files give a graph or a clear refusal. Set FUZZ_ROUNDS to search for longer."""

import json
import os
import random
import zipfile
from contextlib import suppress

import pytest

from explorer.api.loading import load
from explorer.core.errors import InputError
from explorer.core.options import RowFilter
from explorer.reading import Records, build_graph, previews, read_points, read_records
from tests.reading import writers
from tests.reading.support import CASES, DEMOS, edges_of

ROUNDS = int(os.environ.get("FUZZ_ROUNDS", "4"))
EXPECTED = json.loads((CASES / "expected.json").read_text(encoding="utf-8"))
READABLE = [name for name, case in EXPECTED.items() if "error_mentions" not in case]
SPLINTERS = [
    *(bytes([byte]) for byte in b"\0\xff\r\n\t ,;|\"'#%*<>[]{}&-.:0"),
    *(
        b"1e999",
        b"nan",
        b"null",
        b"[]",
        b"{}",
        b"9" * 25,
        b"\\ud800",
        "٣²".encode(),
        b"\xef\xbb\xbf",
    ),
]
FOUND = [
    '{"edges": [{"source": 1, "target": 2, "\\ud800": 3}]}',
    "1 2 1930000000\n" * 10 + "1 2 1e25",
    ",ora,pim\nrusk,0,2\nquill,2,0\n",
]


def mangled(content, chance):
    for _ in range(chance.choice([1, 1, 2, 5])):
        start = chance.randrange(len(content) + 1)
        end = start + chance.choice([0, 1, 1, 3, 20, len(content)])
        elsewhere = content[chance.randrange(len(content) + 1) :][: chance.randrange(40)]
        patch = chance.choice([b"", elsewhere, chance.choice(SPLINTERS), chance.choice(SPLINTERS)])
        content = content[:start] + patch + content[end:]
    return content


def read_every_way(path):
    """Whether it gives a graph. Any error but a refusal fails the test."""

    def build():
        records = Records.from_tables(*read_records(path).to_tables())
        records.rows(range(len(records)))
        with suppress(InputError):
            build_graph(records, RowFilter(records.weight_choices[-1]))
        graph = build_graph(records)
        assert graph.account.read == len(records)
        assert (graph.u < graph.v).all() and (graph.weight > 0).all()

    for read in (lambda: previews(path), lambda: read_points(path), build):
        try:
            read()
            is_read = True
        except InputError as refusal:
            assert path.name in str(refusal)
            is_read = False
    return is_read


def survives_mangling(original, path):
    path.write_bytes(original)
    assert read_every_way(path)
    chance = random.Random(path.name)
    for _ in range(ROUNDS):
        path.write_bytes(mangled(original, chance))
        read_every_way(path)


@pytest.mark.parametrize("name", writers.WRITERS)
def test_every_format_survives_mangling(tmp_path, name):
    writers.WRITERS[name](writers.random_graph(0, name in writers.NUMBERED), tmp_path / name)
    survives_mangling((tmp_path / name).read_bytes(), tmp_path / name)


@pytest.mark.parametrize("name", READABLE)
def test_every_case_survives_mangling(tmp_path, name):
    survives_mangling((CASES / name).read_bytes(), tmp_path / name)


def test_damage_inside_one_row_of_a_log_spares_the_other_rows(write):
    header, *rows = (DEMOS / "calls.csv").read_bytes().splitlines(keepends=True)[:60]
    chance, refused = random.Random(0), 0
    for _ in range(10 * ROUNDS):
        victim = chance.randrange(len(rows))
        before, after = b"".join([header, *rows[:victim]]), b"".join(rows[victim + 1 :])
        spared = edges_of(load(write(before + after)))
        damaged = write(before + mangled(rows[victim], chance) + b"\n" + after)
        try:
            assert spared.keys() <= edges_of(load(damaged, skip_bad_rows=True)).keys()
        except InputError:
            refused += 1
    assert refused <= 2 * ROUNDS


def test_a_workbook_survives_mangling_inside_its_archive(tmp_path):
    path, chance = tmp_path / "book.xlsx", random.Random(0)
    writers.WRITERS[path.name](writers.random_graph(0), path)
    with zipfile.ZipFile(path) as archive:
        members = {name: archive.read(name) for name in archive.namelist()}
    for _ in range(5 * ROUNDS):
        victim = chance.choice([name for name in members if name.startswith("xl/")])
        with zipfile.ZipFile(path, "w") as archive:
            for name, content in members.items():
                archive.writestr(name, mangled(content, chance) if name == victim else content)
        read_every_way(path)


@pytest.mark.parametrize("content", FOUND)
def test_files_that_once_broke_a_parser_no_longer_do(write, content):
    read_every_way(write(content))
