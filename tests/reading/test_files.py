"""Folders, archives, encodings, and what workbooks, Parquet files and DataFrames hold."""

import io
import tarfile
from decimal import Decimal

import pandas as pd
import pytest
import xlsxwriter

import explorer
from explorer.api.loading import load
from explorer.core.errors import InputError
from explorer.reading import read_records
from explorer.reading.files import input_files
from explorer.reading.formats.workbooks import OLD_EXCEL_MAGIC
from tests.reading import writers
from tests.reading.support import edges_of

NAMES = {
    "cp1252": ["Müller", "Jürgen", "Schäfer", "Weiß"],
    "cp1250": ["Łukasz", "Żaneta", "Paweł", "Michał"],
    "cp1251": ["Иван", "Ольга", "Пётр", "Анна"],
    "gbk": ["张伟", "王芳", "李娜", "刘洋"],
    "cp932": ["田中", "佐藤", "鈴木", "高橋"],
    "utf-8": ["€", "Zoë", "林雨", "Иван"],
    "utf-16-le": ["ora", "pim", "tarn", "vex"],
}


def account_of(graph):
    return " ".join(graph.account.notes)


@pytest.mark.parametrize("encoding", NAMES)
def test_a_few_names_in_a_long_log_tell_its_encoding(write, encoding):
    names = NAMES[encoding]
    rows = [f"{7700900000 + n},{7700900001 + n},Outgoing call" for n in range(300)]
    rows += [f"{7700900000 + n},7700900400,{name}" for n, name in enumerate(names * 4)]
    records = read_records(write("\n".join(["source,target,remark", *rows]).encode(encoding)))
    assert set(records.columns["remark"]) == {*names, "Outgoing call"}
    assert ("read as" in " ".join(records.notes)) == (not encoding.startswith("utf"))


def test_an_encoding_may_be_given(write):
    path = write("source,target\nИван,Ольга\n".encode("koi8-r"))
    graph = load(path, encoding="KOI8-R")
    assert list(graph.ids) == ["Иван", "Ольга"] and "koi8-r" in account_of(graph)
    for encoding in ("utf-8", "hex", "no such"):
        with pytest.raises(InputError, match=encoding) as question:
            load(path, encoding=encoding)
        assert question.value.option == "encoding"
    with pytest.raises(InputError, match="not all text"):
        load(write("source,target\na,é".encode()[:-1]), encoding="utf-8")


def test_xml_declares_its_own_encoding(write):
    text = '<?xml version="1.0" encoding="Big5"?><gexf><edge source="林" target="a"/></gexf>'
    assert list(load(write(text.encode("big5"))).ids) == ["a", "林"]


def test_our_own_outputs_in_a_folder_are_left_out_and_listed(tmp_path, write):
    calls = write("source,target,weight\n+44 1,b,2\nb,c,3\n", "calls.csv")
    before = load(tmp_path)
    outputs = ["core.graphml", "core.gexf", "core.csv", "core.xlsx", "core.parquet"]
    for name in outputs:
        explorer.save(before, tmp_path / name)
    after = load(tmp_path)
    assert edges_of(after) == edges_of(before)
    assert all(name in account_of(after) for name in outputs)
    assert input_files([tmp_path]) == [calls]
    assert edges_of(load(tmp_path / "core.graphml")) == edges_of(before)


def test_konect_s_archive_gives_only_its_edges(tmp_path, write):
    members = {
        "out.talk": "% bip positive\n1 1 2\n1 2\n",
        "rel.talk.kind": "7 8\n8 9\n",
        "meta.talk": "name: invented\n",
        "README.talk": "An invented network\n",
    }
    with tarfile.open(tmp_path / "talk.tar.bz2", "w:bz2") as archive:
        for name, text in members.items():
            archive.add(write(text, f"talk/{name}"), f"talk/{name}")
    edges = {"left 1-right 1": 2, "left 1-right 2": 1}
    assert edges_of(load(tmp_path / "talk.tar.bz2")) == edges
    assert edges_of(load(tmp_path)) == edges  # where it lies unpacked too


def test_a_parquet_folder_keeps_columns_in_its_names(tmp_path):
    callees = [Decimal("7700900111.00"), Decimal("12345678901234567890.00")]
    frame = pd.DataFrame({"caller": ["+44 1", "a/b"], "day": [1, 2], "callee": callees})
    frame.to_parquet(tmp_path / "calls", partition_cols=["caller", "day"])
    graph = load(tmp_path / "calls")
    assert set(graph.ids) == {"+44 1", "a/b", "7700900111", "12345678901234567890"}


@pytest.mark.parametrize("index", ["source", ["source", "target"], "weight"])
def test_a_named_index_holds_data(tmp_path, index):
    frame = writers.edge_frame(writers.random_graph(0))
    frame.set_index(index).to_parquet(tmp_path / "indexed.parquet")
    assert edges_of(load(frame.set_index(index))) == edges_of(load(frame))
    assert edges_of(load(tmp_path / "indexed.parquet")) == edges_of(load(frame))


@pytest.mark.parametrize("style", ["[h]:mm:ss", "hh:mm:ss"])
def test_a_workbook_s_merged_cells_and_long_durations(write, style):
    content = io.BytesIO()
    with xlsxwriter.Workbook(content) as book:
        sheet, clock = book.add_worksheet(), book.add_format({"num_format": style})
        sheet.merge_range("B2:D2", "Invented calls")
        sheet.write_row("B4", ["caller", "callee", "duration"])
        sheet.merge_range("B5:B6", "ora")
        sheet.write_column("C5", ["pim", "tarn"])
        sheet.write_column("D5", [1.5, 0.25], clock)
    graph = load(write(content.getvalue(), "calls.xlsx"), weight="duration")
    assert edges_of(graph) == {"ora-pim": 36 * 3600, "ora-tarn": 6 * 3600}


def test_a_locked_workbook_is_refused_as_such(write):
    content = OLD_EXCEL_MAGIC + bytes(508) + "EncryptedPackage".encode("utf-16-le")
    with pytest.raises(InputError, match="password"):
        load(write(content, "calls.xlsx"))
