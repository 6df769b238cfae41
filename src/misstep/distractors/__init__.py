"""Distractors: the candidates for a new question, the check that each is wrong, and their ranking."""
