from io import BytesIO
from unittest.mock import patch

import pytest
from made_up_responses import sums

from misstep.formats import stored_history
from misstep.formats.history import read_history
from misstep.formats.stored_history import load_history, write_history


@pytest.mark.parametrize("batch_rows", [1, 5, 100])
def test_a_history_is_read_back_whole_however_many_batches_it_is_written_in(batch_rows):
    history = read_history([sums("Zoë", "right", time="2026-03-02 09:15:30.25"), sums('A "B"', "unscaled")])
    with patch.object(stored_history, "_BATCH_ROWS", batch_rows):
        write_history(history, history.students, stream := BytesIO())
    loaded = load_history(stream.getvalue(), history.students)
    assert loaded.questions == history.questions
    assert loaded.responses.height == 12
    assert loaded.responses.equals(history.responses)
