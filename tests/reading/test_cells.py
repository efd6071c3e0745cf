import csv
import io

import pytest
from hypothesis import given
from hypothesis import strategies as st

from explorer.api.loading import load
from explorer.core.errors import InputError
from explorer.reading import read_records
from explorer.reading.formats.cells import split_cells
from explorer.reading.numbering import Numbering
from explorer.reading.text import text_of

CELLS = st.text('ab ,;\t"\n\ré{', max_size=5).map(lambda cell: cell.strip(" \t"))


def rows_of(grid):
    return [grid.row(index) for index in range(len(grid))]


@given(
    st.lists(st.lists(CELLS, max_size=4), max_size=6),
    st.sampled_from(",;\t|"),
    st.sampled_from(["\n", "\r\n", "\r"]),
)
def test_cells_come_back_as_the_csv_module_wrote_them(rows, separator, line_end):
    text, expected, lines = "", [], []
    for row in rows:
        line = io.StringIO()
        csv.writer(line, delimiter=separator).writerow(row)
        while row and not row[-1]:
            row = row[:-1]
        if row:
            expected.append(row)
            lines.append(len(text.splitlines()) + 1)
        text += line.getvalue().removesuffix("\r\n") + line_end
    grid = split_cells("file", text.encode(), separator)
    assert (rows_of(grid), grid.lines.tolist()) == (expected, lines)


@given(st.text("ab \t\n", max_size=30))
def test_runs_of_blanks_separate_like_str_split(text):
    expected = [line.split() for line in text.splitlines() if line.split()]
    assert rows_of(split_cells("file", text.encode(), " ")) == expected


def test_quotation_marks_inside_a_cell_are_text():
    grid = split_cells("file", b'"Ace" Dorr,5" disk\n', ",")
    assert rows_of(grid) == [['"Ace" Dorr', '5" disk']]


@pytest.mark.parametrize("rest", ["", 'c,"d"\n'])
def test_a_quote_that_never_closes_is_refused_with_its_line(write, rest):
    with pytest.raises(InputError, match="line 3: a quotation mark"):
        load(write('source,target\na,b\n"b,c\nc,a\n' + rest))


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "cp1252"])
def test_lines_and_letters_survive_the_cuts_between_pieces(write, small_pieces, line_end, encoding):
    names = [f"plain {n}" for n in range(40)] + [f"Zoë Müller {n}" for n in range(60)]
    text = "source,target,remark\n" + "".join(f'{name},hub,"two\nlines"\n\n' for name in names)
    records = read_records(write(text.replace("\n", line_end).encode(encoding)))
    assert list(records.ids[records.source]) == names
    assert records.line.tolist() == list(range(2, 302, 3))


@pytest.mark.parametrize("name", ["€", "Åsa Ström", "Гизи Ümit", "O’Neil", "à", "林雨"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_a_few_letters_are_enough_to_tell_the_encoding(write, name, encoding):
    content = f"source,target\n{name},pim\n".encode(encoding, "replace")
    assert name.encode(encoding, "replace").decode(encoding) in load(write(content)).ids


@given(st.lists(st.lists(st.text("ab\0é", max_size=10), max_size=30), max_size=6))
def test_texts_are_numbered_in_the_order_in_which_they_come(pieces):
    numbering, expected = Numbering(), {}
    for piece in pieces:
        numbers = numbering.numbers(text_of(piece)).tolist()
        assert numbers == [expected.setdefault(text, len(expected)) for text in piece]
    assert numbering.texts.to_pylist() == list(expected)
