"""Writes questions that tell misconceptions apart.

A `Template` is a question whose numbers can be replaced. `number_sampling` proposes new numbers, and the template keeps
those that make the same kind of question. `analysis` works out what each misconception answers, and `uncertainty`
measures how much a set of questions would leave unknown. `picks` chooses among variants by that measure, for the
quizzes of `writer`, `follow_up` and `topic_quiz`. `review` uses the same parts to judge a teacher's own questions.
"""
