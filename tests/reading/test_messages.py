"""What phones and mail programs write, in small invented files."""

import gzip
import json
import mailbox
import zipfile

import pytest

from explorer import load
from explorer.core.errors import InputError
from explorer.core.options import ReadOptions
from explorer.reading import files, read_records
from explorer.reading.formats import mail
from tests.reading.support import edges_of

MESSAGES = [
    'From: "Ash, Ora" <ora@x.org>\nTo: pim@x.org,\n "Vex (vex@old.org)" <vex@x.org>\n'
    "Cc: PIM@x.org, Team: tarn@x.org;\nDate: Mon, 10 Mar 2031 09:00:00 -0500\n"
    "Subject: =?utf-8?q?caf=C3=A9?=\n\nHello.\n\nFrom here on\nTo: nobody@x.org\n",
    "From: pim@x.org\nBcc: wren@x.org\nTo: undisclosed-recipients:;\n"
    "Date: 11 Mar 2031 09:00:00 +0000\n\n" + "A long text.\n" * 200,
]
MAILED = {"ora@x.org-pim@x.org", "ora@x.org-tarn@x.org", "ora@x.org-vex@x.org"}
MAILED |= {"pim@x.org-wren@x.org"}
BACKUP = """<?xml version='1.0' encoding='UTF-8' standalone='yes' ?>
<!--File Created By SMS Backup & Restore-->
<smses count="5">
  <sms address="+447700900101" date="1931000000000" type="1" body="hi &#55357;&#56832; &amp; bye"
    contact_name="Ora" />
  <sms address="+447700900102" date="1931000100000" type="2" body="null" />
  <sms address="+447700900109" date="1931000200000" type="3" body="a draft" />
  <mms address="+447700900103~+447700900104" date="1931000300000" msg_box="2">
    <parts><part ct="image/png" data="AAAA" /><part ct="text/plain" text="to both" /></parts>
    <addrs><addr address="insert-address-token" type="137" />
      <addr address="+447700900103" type="151" /><addr address="+447700900104" type="130" /></addrs>
  </mms>
  <mms address="+447700900103~+447700900104" date="1931000400000" msg_box="1">
    <addrs><addr address="+447700900104" type="137" /><addr address="+447700900100" type="151" />
      <addr address="+447700900103" type="151" /></addrs>
  </mms>
</smses>"""
CALLS = """<calls count="2">
<call number="+447700900101" duration="61" date="1931000500000" type="2" />
<call number="+447700900105" duration="0" date="1931000600000" type="3" /></calls>"""


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_a_mailbox_is_a_log(write, monkeypatch, line_end):
    monkeypatch.setattr(files, "BLOCK_BYTES", 100)
    monkeypatch.setattr(mail, "_HEADER_BYTES", 400)
    text = "".join(f"From - Mon Mar 10 09:00:00 2031\n{each}\n" for each in MESSAGES)
    path = write(gzip.compress(text.replace("\n", line_end).encode()), "Inbox")
    assert set(edges_of(load(path))) == MAILED
    records = read_records(path)
    rows = records.rows(range(len(records)))
    assert rows["line"].tolist() == [1, 1, 1, 14]
    assert (str(rows["time"][0]), rows["subject"][0]) == ("2031-03-10 14:00:00", "café")
    assert records.directed


@pytest.mark.parametrize(
    "header",
    ["Subject: =?utf-7?q?+2AA-?=", "Subject: =?é?q?a?=", "Date: soon", "Cc: " + "(" * 2000],
    ids=lambda header: header[:12],
)
def test_a_damaged_header_spoils_nothing_else(write, header):
    graph = load(write(f"From: ora@x.org\nTo: pim@x.org\n{header}\n\nHello.", "one.eml"))
    assert set(edges_of(graph)) == {"ora@x.org-pim@x.org"}


def test_messages_in_files_of_their_own_are_one_log(tmp_path):
    folder = mailbox.Maildir(tmp_path / "Mail")
    folder.add(MESSAGES[0].encode())
    folder.add_folder("Sent").add(MESSAGES[1].encode())
    assert set(edges_of(load(tmp_path / "Mail"))) == MAILED


def test_a_phone_s_backup_is_its_owner_s_log(write, monkeypatch):
    monkeypatch.setattr(files, "BLOCK_BYTES", BACKUP.index("#55357"))  # a block ends with "&"
    folder = write(BACKUP, "sms.xml").with_name("calls.xml")
    folder.write_text(CALLS)
    records = read_records(folder.parent, ReadOptions(owner="me"))
    rows = records.rows(range(len(records))).sort_values("time", kind="stable")
    ways = (rows["source"].str[-2:] + ">" + rows["target"].str[-2:]).tolist()
    assert ways == ["01>me", "me>02", "me>03", "me>04", "04>me", "me>01", "05>me"]
    assert rows["text"].tolist()[:3] == ["hi 😀 & bye", "", "to both"]
    assert rows["kind"].tolist()[-2:] == ["call", "missed call"]
    assert any("never sent, left out: 1" in note for note in records.notes)
    with pytest.raises(InputError) as question:
        load(folder)
    assert "whose" in str(question.value)


def test_a_list_of_records_inside_json_is_a_table(write):
    calls = [{"caller": "ora", "callee": "pim"}, {"caller": "pim", "callee": "vex"}]
    export = {"title": "March", "links": ["next"], "data": {"calls": calls, "tags": ["a"]}}
    assert set(edges_of(load(write(json.dumps(export), "a.json")))) == {"ora-pim", "pim-vex"}
    path = write(json.dumps(export | {"texts": calls[:1]}), "b.json")
    with pytest.raises(InputError, match=r"data\.calls, texts"):
        load(path)
    assert set(edges_of(load(path, sheet="texts"))) == {"ora-pim"}


@pytest.mark.parametrize(
    "text",
    [
        "14/03/2031, 20:10 - Messages are encrypted.\n14/03/2031, 20:11 - Ora: hi, all\n",
        "\u200e[14.03.31, 20:10:05] Ora Ash: hi\nand more\n[14.03.31, 20:11:00] Pim: hello\n",
        "3/14/31, 8:10\u202fPM - +44 7700 900101: hi\n",
        "[20:10] <ora> hi\n[20:11] <pim> hello\n",
    ],
)
def test_a_chat_is_refused_as_one(tmp_path, text):
    with zipfile.ZipFile(tmp_path / "export.zip", "w") as archive:
        archive.writestr("_chat.txt", text)
        archive.writestr("PTT-0001.opus", b"OggS\0\2")
    with pytest.raises(InputError, match="A chat names no recipients"):
        load(tmp_path / "export.zip")


def test_photos_and_sounds_are_left_out(write):
    for name in ("IMG_1.HEIC", "note.m4a", "clip.mp4"):
        write(b"\0\0\0\x18ftyp", name)
    graph = load(write("source,target\nora,pim\n").parent)
    assert sum("was left out" in note for note in graph.account.notes) == 3
