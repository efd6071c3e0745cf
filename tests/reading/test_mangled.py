"""Damaged files give a graph or a clear refusal. Set FUZZ_ROUNDS to search for longer."""

import os
import random
import zipfile

import pytest

from explorer.errors import InputError
from explorer.options import RowFilter
from explorer.reading import Records, build_graph, previews, read_points, read_records
from tests.reading import writers
from tests.reading.support import CASES

ROUNDS = int(os.environ.get("FUZZ_ROUNDS", "6"))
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
    def build():
        records = Records.from_tables(*read_records(path).to_tables())
        records.rows(range(len(records)))
        graph = build_graph(records, RowFilter(records.weight_choices[-1]))
        assert graph.account.read == len(records)
        assert (graph.u < graph.v).all() and (graph.weight > 0).all()

    for read in (build, lambda: previews(path), lambda: read_points(path)):
        try:
            read()
        except InputError as refusal:
            assert path.name in str(refusal)


def survives_mangling(original, path):
    chance = random.Random(path.name)
    for _ in range(ROUNDS):
        path.write_bytes(mangled(original, chance))
        read_every_way(path)


@pytest.mark.parametrize("name", writers.WRITERS)
def test_every_format_survives_mangling(tmp_path, name):
    writers.WRITERS[name](writers.random_graph(0, name in writers.NUMBERED), tmp_path / name)
    survives_mangling((tmp_path / name).read_bytes(), tmp_path / name)


@pytest.mark.parametrize("name", sorted(path.name for path in CASES.glob("[!.]*")))
def test_every_case_survives_mangling(tmp_path, name):
    survives_mangling((CASES / name).read_bytes(), tmp_path / name)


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
