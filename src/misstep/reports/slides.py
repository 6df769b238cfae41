"""Slides to project: each question, then the working behind each wrong option, then the key. They name no student."""

from misstep.quizzes.feedback import mistake_behind
from misstep.quizzes.handout import LETTERS, Handout
from misstep.reports.pages import environment


def render(handout: Handout, *, title: str) -> str:
    """One page that moves a slide at a time with the arrow keys or a clicker, and runs no script."""
    template = environment().get_template("slides.html")
    return template.render(handout=handout, title=title, letters=LETTERS, mistake_behind=mistake_behind)
