"""The parts of the scripts that fit the reader and the ranker."""
