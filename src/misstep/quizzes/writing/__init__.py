"""Questions that tell misconceptions apart.

A `Template` is a question with its numbers lifted out. `drawing` proposes new numbers, the template keeps those that
make the same kind of question, `probing` works out what each misconception answers, and `choosing` picks the set that
tells most. `composing` makes quizzes of them, and `reviewing` holds a teacher's questions to the same standard.
"""
