"""The largest quiz that can be handed out."""

MOST_STUDENTS = 5000
MOST_QUESTIONS = 500
MOST_ITEMS = 100_000  # students × questions
MOST_DISTRACTORS = 7
