"""Writes questions that tell misconceptions apart.

A `Template` is a question whose numbers can be replaced. `number_sampling` proposes new numbers, and the template keeps
those that make the same kind of question. `analysis` works out what each misconception answers, and `uncertainty`
measures how much a set of questions would leave unknown. `writer` builds quizzes from these parts, and `review` uses
them to judge a teacher's own questions.
"""
