"""`misstep serve`: pages for teachers and students, and an API for platforms, over the same core as the commands."""
