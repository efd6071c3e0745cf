"""Small files that stand for huge ones are refused by a process with little memory and time."""

import gzip
import io
import json
import subprocess
import sys
import tarfile
import zipfile
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet
import pytest
import xlsxwriter

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="the caps are set as on Linux")

CAPPED = """
import resource, sys
import python_calamine, scipy.io
from explorer import InputError, load

load(sys.argv[1])
used = int(open("/proc/self/statm").read().split()[5]) * resource.getpagesize()
resource.setrlimit(resource.RLIMIT_DATA, (used + 2**30,) * 2)
spent = int(sum(resource.getrusage(resource.RUSAGE_SELF)[:2]))
resource.setrlimit(resource.RLIMIT_CPU, (spent + 30,) * 2)
for path in sys.argv[2:]:
    try:
        print(load(path), flush=True)
    except InputError as refusal:
        print(refusal, flush=True)
"""


def zipped(members):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in members.items():
            archive.writestr(name, data)
    return content.getvalue()


def tarred(data):
    content, member = io.BytesIO(), tarfile.TarInfo("out.edges")
    member.size = len(data)
    with tarfile.open(fileobj=content, mode="w:gz", compresslevel=6) as archive:
        archive.addfile(member, io.BytesIO(data))
    return content.getvalue()


def workbook(cells):
    content = io.BytesIO()
    with xlsxwriter.Workbook(content) as book:
        sheet = book.add_worksheet()
        for place, text in {"A1": "source", "B1": "target", **cells}.items():
            sheet.write(place, text)
    return content.getvalue()


def parquet(text, rows):
    content, cells = io.BytesIO(), pa.DictionaryArray.from_arrays(pa.repeat(0, rows), [text])
    table = pa.table({"source": cells, "target": cells})
    pyarrow.parquet.write_table(table, content, store_schema=False, write_statistics=False)
    return content.getvalue()


def bombs():
    """By name: the file, and what its refusal says."""
    laughs = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(12))
    blanks, market = b"\n" * 2**20, "%%MatrixMarket matrix"
    book = {"[Content_Types].xml": "", "xl/workbook.xml": blanks * 70}
    defaults = "".join(f'<key id="{n}"><default>1</default></key>' for n in range(9000))
    moments = ",".join(map(str, range(0, 18_000, 2)))
    return {
        "bomb.gz": (gzip.compress(b"a b\n" + b" " * 2**20 + b"\n") * 10_000, "unpacks"),
        "blank.gz": (gzip.compress(blanks) * 10_000, "no edges"),
        "bomb.json.gz": (gzip.compress(b" " * 2**20) * 10_000, "unpacks"),
        "bomb.zip": (zipped({"edges.csv": blanks * 70}), "unpacks"),
        "nested.zip": (zipped({"inner.zip": zipped({"edges.csv": "a,b"})}), "inside another"),
        "many.zip": (zipped({f"{n}.csv": "" for n in range(10_001)}), "number of files"),
        "bomb.xlsx": (zipped(book), "unpacks"),
        "bomb.tar.gz": (tarred(b"1 2\n" * 2**22), "unpacks"),
        "corner.xlsx": (workbook({"XFD1048576": "stray"}), "area of its sheets"),
        "last row.xlsx": (workbook({"A1048576": "stray"}), "area of its sheets"),
        "echo.xlsx": (workbook({f"A{n}": "a" * 32_000 for n in range(2, 5000)}), "unpacks"),
        "rows.parquet": (parquet("a", 5_000_000), "unpacks"),
        "echo.parquet": (parquet("a" * 10**5, 10**5), "unpacks"),
        "keys.jsonl": ("\n".join(json.dumps({n: 1}) for n in range(9000)), "table of attributes"),
        "defaults.graphml": (f"<graphml>{defaults}{'<node/>' * 9000}</graphml>", "default values"),
        "spells.net": (f"*Vertices 2\n1 a [{moments}]\n*Edges\n" + "1 2\n" * 9000, "intervals"),
        "list.net": (f"*Vertices 2\n*Edgeslist\n1{' 2' * 9000} [{moments}]", "intervals"),
        "shared.zip": (
            zipped({f"{n}.col": "p edge 200000 1\ne 1 2" for n in range(9)}),
            "declares",
        ),
        "many.net": ("*Vertices 20000000\n*Edges\n1 2\n", "declares 20,000,000"),
        "many.mtx": (f"{market} coordinate pattern general\n9 20000000 1\n1 2\n", "declares"),
        "many.dl": ("DL N=20000000 FORMAT=EDGELIST1\nDATA:\n1 2\n", "declares"),
        "full.dl": ("DL N=100000 NM=100000\nDATA:\n0 1\n", "calls for"),
        "many.col": ("p edge 20000000 1\ne 1 2\n", "declares"),
        "many.metis": ("20000000 1\n2\n1\n", "declares"),
        "line.csv": (b"a" * 24 * 2**20, "length of line 1"),
        "wide.csv": ("a," * 30_000, "number of columns"),
        "laughs.graphml": (f'<!DOCTYPE g [<!ENTITY e0 "ha">{laughs}]><graphml>&e12;', "entities"),
        "outside.gexf": ('<!DOCTYPE g [<!ENTITY e SYSTEM "fine.csv">]><gexf>&e;', "entities"),
        "deep.graphml": ("<graphml>" + "<graph><node>" * 10**5, "nesting"),
        "deep.json": ("[" * 10**6, "nesting"),
        "deep.gml": ("graph [ " + "a [ " * 10**6, "nesting"),
        "huge.net": ("*Vertices 1000000000000\n*Edges\n1 2\n", "declares 1,000,000,000,000"),
        "huge.mtx": (
            f"{market} coordinate pattern general\n{10**12} {10**12} 1\n1 2\n",
            "declares",
        ),
        "full.mtx": (f"{market} coordinate real general\n9 9 {10**12}\n1 2 1\n", "claims entries"),
        "dense.mtx": (f"{market} array real general\n100000 100000\n1\n", "claims entries"),
    }


def test_files_past_a_limit_are_refused_within_the_caps(write):
    cases = bombs()
    paths = [write("a,b\nb,c\n", "fine.csv")]
    paths += [write(content, name) for name, (content, _) in cases.items()]
    root, command = Path(__file__).parents[2], [sys.executable, "-c", CAPPED, *paths]
    done = subprocess.run(command, cwd=root, capture_output=True, text=True, timeout=300)
    assert done.returncode == 0, done.stdout + done.stderr
    for line, (name, (_, cause)) in zip(done.stdout.splitlines(), cases.items(), strict=True):
        assert line.startswith(name) and cause in line, line
