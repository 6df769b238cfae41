"""Reading a word problem as arithmetic: a search over its numbers, guided by a small network that reads its words."""
