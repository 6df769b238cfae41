import pytest
from made_up_class import made_up_run
from scanned_class import Papers

from misstep.formats.exports import Style, pack
from misstep.quizzes.handout import LayoutSettings
from misstep.quizzes.layout import lay_out


@pytest.fixture(scope="package")
def papers():
    """Two students who share one sheet of six questions."""
    handout = lay_out(made_up_run(2, 6), LayoutSettings(versions=1))
    packed = pack(handout, "pdf", Style(single_sided=True))
    return Papers(handout.printed(packed.page_maps), packed.documents[0].data)
