"""Writes a quiz on a topic of the curriculum, from easy to hard."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import pairwise
from random import Random
from typing import Literal, get_args

from misstep.engine.registry import Rule
from misstep.quizzes.curriculum import Exercise, Topic
from misstep.quizzes.curriculum.search import MAX_QUERY, Fit, TopicSearch, is_not_covered, names_of, search
from misstep.quizzes.writing.examples import rules_named
from misstep.quizzes.writing.exercises import questions_for, written_questions
from misstep.quizzes.writing.trial import Trial, tried
from misstep.quizzes.writing.writer import on_rules
from misstep.quizzes.writing.written_quiz import WrittenQuiz, about_questions, checked_count, shortfall
from misstep.records import InputError, Notice, Question

Difficulty = Literal["easy", "medium", "hard"]

MAX_TRIALS = 5
"""At most this many sets of numbers are tried for one place in a quiz, while its options have flaws."""
MOST_COMPARED = 20
"""In a longer quiz some answers are bound to come twice, so no more numbers are tried to avoid that."""
MOST_SUGGESTED = 6

_NEW_STORY_NUMBERS = "the library's stories ran out, so these have new numbers. Check that they are realistic."
_NOT_NARROWED = Notice("the quiz", "this topic is outside the curriculum, so it has no ages and no difficulties.")


@dataclass(eq=False)
class _Source:
    """An exercise's questions: those that are still to be tried, those `waiting` after a trial, and those asked."""

    exercise: Exercise
    questions: Iterator[Question]
    waiting: list[Trial] = field(default_factory=list)
    asked: list[Trial] = field(default_factory=list)

    @property
    def turn(self) -> tuple[int, bool]:
        """Sources are asked in this order. A story in the same words comes again only after the bare sums have."""
        model = self.exercise.model
        return len(self.asked), bool(self.asked and model and ". " in model.stem)

    @property
    def wants_more(self) -> bool:
        """A story from the library with a flaw is better than one with made-up numbers."""
        most = len(self.exercise.examples) - len(self.asked) if self.exercise.kind else MAX_TRIALS
        return not self.waiting or (len(self.waiting) < most and all(trial.flaws for trial in self.waiting))


def on_topic(
    name: str, *, age: int | None = None, difficulty: str | None = None, count: int | None = None, seed: int = 0
) -> WrittenQuiz:
    """A quiz on what `name` asks for: a topic of the curriculum, or else a topic or concept of the rules."""
    count = checked_count(count)
    if difficulty not in (None, *get_args(Difficulty)):
        raise InputError(f"There is no difficulty {difficulty!r}. Choose easy, medium or hard.")
    found = search(name, age)
    topics = found.best(Fit.OTHER_NAME)
    if not topics and (rules := rules_named(name)):
        return _outside_the_curriculum(rules, count, seed, is_narrowed=bool(age or difficulty))
    topics = topics or found.best(Fit.HOLDS_A_NAME)
    if not topics:
        raise _unknown_topic(name, found)
    if found.ages:
        topics = [topic.for_age(found.ages[-1]) for topic in topics]
    quiz = on_topics(topics, difficulty=difficulty, count=count, seed=seed)
    if found.years_from(topics[0]):
        usual_ages = Notice("the quiz", f"this topic is usually taught at {topics[0].ages_in_words}.")
        return replace(quiz, notes=(usual_ages, *quiz.notes))
    return quiz


def on_topics(topics: Sequence[Topic], *, difficulty: str | None = None, count: int, seed: int = 0) -> WrittenQuiz:
    """A quiz from these topics' exercises. Any rules of the user's own on them get the last questions."""
    rules = list(dict.fromkeys(rule for topic in topics for name in names_of(topic) for rule in rules_named(name)))
    own_rules = [rule for rule in rules if not rule.is_built_in][: count // 2]
    own = on_rules(own_rules, count=len(own_rules), seed=seed) if own_rules else WrittenQuiz(questions=())

    sources = _sources(topics, difficulty, count, seed)
    _ask(sources, count - len(own.questions), Random(seed), seen={question.stem for question in own.questions})
    asked = [(source.exercise, trial) for source in sources for trial in source.asked]
    trials = {trial.question.id: trial for _, trial in asked} | (tried(own.questions) if own_rules else {})
    reveals = {id_: trial.reveals for id_, trial in trials.items()} | dict(own.reveals)
    tested = {misconception for misconceptions in reveals.values() for misconception in misconceptions}
    varied_stories = [
        number
        for number, (exercise, trial) in enumerate(asked, 1)
        if exercise.kind and trial.question.stem not in (written.stem for written in written_questions(exercise))
    ]
    return WrittenQuiz(
        questions=tuple(trial.question for trial in trials.values()),
        reveals=reveals,
        untested=tuple(rule.misconception for rule in rules if rule.misconception not in tested),
        notes=(*shortfall(len(trials), count), *about_questions(varied_stories, _NEW_STORY_NUMBERS)),
        topics=tuple(topics),
        options={id_: trial.options for id_, trial in trials.items()},
    )


def _sources(topics: Sequence[Topic], difficulty: str | None, count: int, seed: int) -> list[_Source]:
    """The topics' exercises in one order, from easy to hard. A difficulty keeps half of them."""
    ranked = sorted(
        ((index + 0.5) / len(topic.exercises), position, index)
        for position, topic in enumerate(topics)
        for index in range(len(topic.exercises))
    )
    if difficulty:
        kept = math.ceil(len(ranked) / 2)
        start = (len(ranked) - kept) * get_args(Difficulty).index(difficulty) // 2
        ranked = ranked[start : start + kept]
    needed = math.ceil(count / len(ranked))
    sources: dict[Exercise, _Source] = {}
    for _, position, index in ranked:
        topic, exercise = topics[position], topics[position].exercises[index]
        questions = questions_for(exercise, topic.name, Random(repr((seed, topic.name, index))), needed=needed)
        sources.setdefault(exercise, _Source(exercise, questions))
    return list(sources.values())


def _ask(sources: Sequence[_Source], count: int, random: Random, seen: set[str]) -> None:
    """Takes up to `count` questions from the sources, with one from each before a second from any."""
    available = list(sources)
    while available and (missing := count - sum(len(source.asked) for source in sources)):
        turn = min(source.turn for source in available)
        due = _spread([source for source in available if source.turn == turn], missing, random)
        _try_more(due, seen)
        # Those with the fewest questions to offer choose first, so that the others can avoid repeating them.
        for source in sorted(due, key=lambda source: source.exercise.gets_new_numbers):
            if source.waiting:
                source.asked.append(_take_best(source, [trial for other in sources for trial in other.asked], seen))
            else:
                available.remove(source)


def _take_best(source: _Source, asked: Sequence[Trial], seen: set[str]) -> Trial:
    """The waiting question with the fewest flaws, among those that give no other's answer away, if there are any."""

    def is_a_repeat(trial: Trial) -> bool:
        return any(map(trial.repeats, asked))

    can_try_again = source.exercise.gets_new_numbers and len(asked) < MOST_COMPARED
    for _ in range(MAX_TRIALS if can_try_again else 0):
        if not all(map(is_a_repeat, source.waiting)):
            break
        repeats, source.waiting = source.waiting, []
        _try_more([source], seen)
        source.waiting += repeats
    source.waiting.sort(key=lambda trial: (is_a_repeat(trial), trial.flaws))
    return source.waiting.pop(0)


def _spread(sources: Sequence[_Source], count: int, random: Random) -> list[_Source]:
    """At most `count` of the sources: one from each of that many equal stretches of their order."""
    count = min(count, len(sources))
    edges = (round(len(sources) * stretch / count) for stretch in range(count + 1))
    return [random.choice(sources[start:end]) for start, end in pairwise(edges)]


def _try_more(sources: Sequence[_Source], seen: set[str]) -> None:
    """Tries each source's next questions, until it has one whose options are good enough or has tried enough."""
    for _ in range(MAX_TRIALS):
        drawn = {}
        for source in sources:
            unseen = (question for question in source.questions if question.stem not in seen)
            if source.wants_more and (question := next(unseen, None)):
                drawn[source] = question
                seen.add(question.stem)
        if not drawn:
            return
        trials = tried(list(drawn.values()))
        for source, question in drawn.items():
            if trials[question.id].is_usable:
                source.waiting.append(trials[question.id])


def _outside_the_curriculum(rules: Sequence[Rule], count: int, seed: int, *, is_narrowed: bool) -> WrittenQuiz:
    quiz = on_rules(rules, count=count, seed=seed)
    notes = (_NOT_NARROWED, *quiz.notes) if is_narrowed else quiz.notes
    options = {id_: trial.options for id_, trial in tried(quiz.questions).items()}
    return replace(quiz, options=options, notes=notes)


def _unknown_topic(name: str, found: TopicSearch) -> InputError:
    if is_not_covered(name):
        return InputError(
            f"Misstep writes no questions on {name[:MAX_QUERY]!r}, since they need diagrams or written reasoning. "
            "Bring your own questions, or choose another topic."
        )
    nearest = "; ".join(topic.name for topic in found.nearest()[:MOST_SUGGESTED])
    advice = f"The nearest are: {nearest}." if nearest else "Run `misstep topics` to see them all."
    return InputError(f"There is no topic {name[:MAX_QUERY]!r}. {advice}")
