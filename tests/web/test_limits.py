import time

from misstep.web.limits import RateLimit


def test_a_caller_waits_out_the_rest_of_their_window(monkeypatch):
    limit = RateLimit(requests=2, seconds=60)

    def wait_at(second, caller="first"):
        monkeypatch.setattr(time, "time", lambda: 1000.0 + second)
        return limit.wait(caller)

    assert [wait_at(0), wait_at(1), wait_at(20), wait_at(20, "second"), wait_at(59.5)] == [0, 0, 40, 0, 1]
    assert [wait_at(60), wait_at(61), wait_at(62)] == [0, 0, 58]
