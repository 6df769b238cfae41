"""The JSON API for platforms. Each operation declares the token that it needs, as `misstep.web.access` describes."""
