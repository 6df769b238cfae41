"""The JSON API for platforms. `Guard` has checked the bearer token before any of this runs."""
