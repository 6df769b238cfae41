"""Rules for discrete mathematics: counting, sets, relations and graphs."""
