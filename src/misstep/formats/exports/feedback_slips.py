"""Print after marking: a slip for each student who missed a question, and the teacher's sheet of groups."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from misstep.formats.exports.documents import Document, Pack, Style
from misstep.formats.exports.handout_store import GROUPS, SLIPS
from misstep.formats.exports.pdf import printable_pictures, shared_data, stem_data
from misstep.formats.exports.pdf_parts import in_parts, joined
from misstep.formats.exports.printed_names import PrintedNames
from misstep.formats.exports.typst import Texts, pdf
from misstep.quizzes.feedback import check_on, teachers_notes, worked_solution
from misstep.quizzes.reteaching import Group, Member, Miss, Reteaching
from misstep.quizzes.writing.practice import practice_after
from misstep.records import Question, Step
from misstep.reports.options import typeset_options
from misstep.reports.wording import ASK_THEM, HOW_GROUPED, NO_KNOWN_CAUSE, said_and_calculated

_QUESTIONS_ON_A_SLIP = 8  # A slip takes about as much memory to typeset as this many questions of a paper.


def write(reteaching: Reteaching, style: Style, *, seed: int = 0) -> Pack:
    """The slips, group by group, and the teacher's sheet. If nobody missed a question, there is only the sheet."""
    members = [(group, member) for group in reteaching.groups for member in group.members]
    results = [*(member.result for _, member in members), *reteaching.missed_nothing]
    names = PrintedNames([result.seat for result in results])
    old_stems = frozenset(mark.question.stem for result in results for mark in result.marks)
    practice = [_practice(group, member, old_stems, seed) for group, member in members]
    slips = [(member, questions) for (_, member), questions in zip(members, practice, strict=True)]
    sheet = _teachers_sheet(reteaching, iter(practice), style, names)
    documents = [Document(GROUPS, "groups for reteaching, with the practice answers", "application/pdf", sheet)]
    if slips:
        batches = in_parts(slips, questions_each=_QUESTIONS_ON_A_SLIP)
        data = joined(batches, lambda batch, _: _slips(batch, style, names))
        documents.insert(0, Document(SLIPS, "slips to print on one side and cut out", "application/pdf", data))
    return Pack(tuple(documents), names.notices)


def _practice(group: Group, member: Member, old_stems: frozenset[str], seed: int) -> tuple[Question, ...]:
    misconception = group.misconception.id if group.misconception else ""
    return practice_after(member.misses[0].mark.question, misconception, old_stems, seed)


def _slips(batch: Sequence[tuple[Member, Sequence[Question]]], style: Style, names: PrintedNames) -> bytes:
    texts = Texts()
    pictures = printable_pictures({member.misses[0].mark.question for member, _ in batch})

    def working(steps: Sequence[Step]) -> list[dict[str, object]]:
        return [
            {"parts": [*map(texts, said_and_calculated(step.text))], "is_wrong": bool(step.misconception)}
            for step in steps
        ]

    def answers(miss: Miss) -> dict[str, object]:
        question, response = miss.mark.question, miss.mark.response
        shown = typeset_options((*(option.text for option in miss.mark.options), question.key), question.stem)
        given = texts(shown.get(response, response)) if response else None
        return {"number": miss.number, "response": given, "key": texts(shown[question.key])}

    def slip(member: Member, practice: Sequence[Question]) -> dict[str, object]:
        miss, *others = member.misses
        check = "" if miss.mistake.steps or miss.mistake.why else check_on(miss.mark)
        return {
            "name": names.of_student(member.result.seat),
            "group": names.of_class(member.result.seat),
            **stem_data(miss.mark.question, texts, pictures),
            **answers(miss),
            "steps": working(miss.mistake.steps),
            "why": texts(miss.mistake.why) if miss.mistake.why else None,
            "check": texts(check) if check else None,
            "solution": working(worked_solution(miss.mark.question)),
            "from_teacher": [*map(texts, teachers_notes(miss.mark))],
            "practice": [texts(question.stem) for question in practice],
            "others": [answers(other) for other in sorted(others)],
        }

    slips = [slip(member, practice) for member, practice in batch]
    return pdf("slips.typ", shared_data(style) | {"slips": slips}, texts, pictures)


def _teachers_sheet(
    reteaching: Reteaching, practice: Iterator[tuple[Question, ...]], style: Style, names: PrintedNames
) -> bytes:
    """`practice` has each member's questions, in the order of the groups."""
    texts = Texts()

    def group_data(group: Group) -> dict[str, object]:
        sets: dict[tuple[Question, ...], list[str]] = defaultdict(list)
        for member in group.members:
            sets[next(practice)].append(names.of_student(member.result.seat))
        about = group.misconception
        return {
            "name": texts(about.name if about else NO_KNOWN_CAUSE),
            "hint": texts(hint) if (hint := about.hint if about else ASK_THEM) else None,
            "members": [(names.of_student(member.result.seat), member.evidence) for member in group.members],
            "practice": [
                {
                    "students": ", ".join(students) if len(sets) > 1 else "",
                    "questions": [(texts(question.stem), texts(question.key)) for question in questions],
                }
                for questions, students in sets.items()
                if questions
            ],
        }

    data = {
        "groups": [*map(group_data, reteaching.groups)],
        "missed_nothing": [names.of_student(result.seat) for result in reteaching.missed_nothing],
        "note": HOW_GROUPED,
    }
    return pdf("groups.typ", shared_data(style) | data, texts, {})
