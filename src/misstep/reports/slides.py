"""Slides to project: each question, then the working behind each wrong option, then the key. They name no student."""

from misstep.quizzes.handout import LETTERS, Handout
from misstep.reports.pages import environment


def render(handout: Handout, *, title: str) -> str:
    """One page that moves a slide at a time with the arrow keys or a clicker, and runs no script."""
    return environment().get_template("slides.html").render(handout=handout, title=title, letters=LETTERS)
