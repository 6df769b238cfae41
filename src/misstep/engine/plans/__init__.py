"""Plans: worked solutions with their wrong turns, in a few lines of text. They run only in the expression language."""
