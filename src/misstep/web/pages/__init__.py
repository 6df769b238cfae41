"""The pages, a module for each part of the week. A refused form comes back as its own page, with what was typed."""
