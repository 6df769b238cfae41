import time

import pytest

from misstep.formats.sources import Upload
from misstep.store.database import MissingError
from misstep.web.limits import LARGEST_UPLOAD, RateLimit
from misstep.web.uploads import PendingUpload, PendingUploads


def test_a_caller_waits_out_the_rest_of_their_window(monkeypatch):
    limit = RateLimit(requests=2, seconds=60)

    def wait_at(second, caller="first"):
        monkeypatch.setattr(time, "time", lambda: 1000.0 + second)
        return limit.wait(caller)

    assert [wait_at(0), wait_at(1), wait_at(20), wait_at(20, "second"), wait_at(59.5)] == [0, 0, 40, 0, 1]
    assert [wait_at(60), wait_at(61), wait_at(62)] == [0, 0, 58]


def test_a_whole_departments_uploads_can_wait_together_but_few_of_the_largest():
    uploads = PendingUploads()
    small = [PendingUpload(f"class {n}").with_files([Upload("a.csv", b"x")]) for n in range(40)]
    for upload in small:
        uploads.put(upload)
    assert [uploads.get(upload.class_id, upload.id) for upload in small] == small
    largest = Upload("a.csv", bytes(LARGEST_UPLOAD))
    uploads.put(PendingUpload("7b").with_files([largest] * 9))
    with pytest.raises(MissingError):
        uploads.get(small[-1].class_id, small[-1].id)
