"""Prototypes: evidence and diagnosis, as array arithmetic over responses and paths.

Docstrings give each array's shape in these dimensions:

    students        the students of one batch
    responses       their responses, with one entry for each student, lesson and distinct answer
    answers         the log's distinct answers: each a question, a response and how many options it was chosen from
    matches         the paths that reach those answers, with one entry for each answer and path
    misconceptions  those that any path is offered
    cells, menus, columns  as `forks` defines them
    trials, states, tests  as `trials` and `tracing` define them

In the large arrays, a short dimension such as `states` comes first. NumPy is slow along a short last one.
"""
