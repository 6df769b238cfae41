"""`explain --html`: the explanations of one response, and the tree in which they were found."""

from dataclasses import dataclass

from misstep.records import Branch, Explained
from misstep.reports.pages import environment

BRANCHES_DRAWN = 6
NODES_DRAWN = 400


@dataclass(slots=True)
class DrawnBranch:
    """A branch as it is drawn: with the children that there is room for, and the number left out."""

    branch: Branch
    children: list["DrawnBranch"]
    hidden: int = 0


def render(explained: Explained) -> str:
    """The page, which needs no network and runs no script. However large the tree, its winning path is drawn whole."""
    names = {
        misconception.id: misconception.name
        for explanation in explained.explanations
        for misconception in explanation.misconceptions
    }
    root = _pruned(explained.tree) if explained.tree else None
    return environment().get_template("tree.html").render(explained=explained, root=root, names=names)


def _pruned(tree: Branch) -> DrawnBranch:
    """Keep the top of the tree, level by level, until `NODES_DRAWN` is reached. The winning path goes first."""
    drawn = [DrawnBranch(tree, [])]
    for parent in drawn:
        room = BRANCHES_DRAWN if len(drawn) < NODES_DRAWN else 0
        ranked = sorted(parent.branch.children, key=lambda child: not child.winning)
        kept = (child for rank, child in enumerate(ranked) if rank < room or child.winning)
        parent.children = [DrawnBranch(child, []) for child in kept]
        parent.hidden = len(parent.branch.children) - len(parent.children)
        drawn += parent.children
    return drawn[0]
