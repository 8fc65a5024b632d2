import csv
import io

import pytest

from gofish.domain.presenters.spreadsheet import csv_bytes


def test_numbers_stay_numbers_and_text_is_utf_8_after_a_byte_order_mark():
    assert csv_bytes([["Zoë", -1, 0.5, None, 'a,"b"']]) == '\ufeffZoë,-1,0.5,,"a,""b"""\r\n'.encode()


@pytest.mark.parametrize("text", ["=1+1", "+1", "-1", "@SUM(A1)", "\tx", "\rx", " =1+1", "\n=1+1"])
def test_text_that_a_spreadsheet_would_run_gets_an_apostrophe(text):
    written = csv_bytes([[text, f"a{text}"]]).decode("utf-8-sig")
    assert list(csv.reader(io.StringIO(written, newline=""))) == [[f"'{text}", f"a{text}"]]
