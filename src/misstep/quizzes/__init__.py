"""Quizzes: their versions, their layouts and their marking. Nothing here reads or writes a file."""
