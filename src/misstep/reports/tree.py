"""`explain --html`: the explanations of one response, and the tree in which they were found."""

from dataclasses import dataclass

from misstep.records import Branch, Explained
from misstep.reports.pages import environment

BRANCHES_DRAWN = 6
NODES_DRAWN = 400


@dataclass(slots=True)
class Twig:
    """A branch as it is drawn: with the children that there is room for, and the number left out."""

    branch: Branch
    children: list["Twig"]
    hidden: int = 0


def render(explained: Explained) -> str:
    """The page, which needs no network and runs no script. However large the tree, its winning path is drawn whole."""
    names = {found.id: found.name for explanation in explained.explanations for found in explanation.misconceptions}
    root = _pruned(explained.tree) if explained.tree else None
    return environment().get_template("tree.html").render(explained=explained, root=root, names=names)


def _pruned(tree: Branch) -> Twig:
    """Keep the top of the tree, level by level, until `NODES_DRAWN` is reached. The winning path goes first."""
    twigs = [Twig(tree, [])]
    for twig in twigs:
        room = BRANCHES_DRAWN if len(twigs) < NODES_DRAWN else 0
        ranked = sorted(twig.branch.children, key=lambda child: not child.winning)
        kept = (child for n, child in enumerate(ranked) if n < room or child.winning)
        twig.children = [Twig(child, []) for child in kept]
        twig.hidden = len(twig.branch.children) - len(twig.children)
        twigs += twig.children
    return twigs[0]
