"""The quick way through plain cells, against preparing each cell."""

from unittest.mock import patch

from hypothesis import given, settings
from hypothesis import strategies as st

from samplecomp.tables import writing

CELLS = st.text("-+=@1.eE a\n\r\t,;\"'#%(|!é٣", max_size=5) | st.from_regex(
    r"-1\.?1?\.?e?-?1?a?", fullmatch=True
)


@settings(max_examples=600)
@given(st.lists(CELLS | st.none() | st.floats(), min_size=1, max_size=2), st.sampled_from(",;\t|"))
def test_plain_cells_are_written_as_any_others(cells, separator):
    quick = writing._lines([cells], separator, 0)
    with patch.object(writing, "_SPECIAL", [writing.re.compile("")]):
        assert quick == writing._lines([cells], separator, 0)
