"""All that Misstep knows of human languages. Each language is one TOML file here, and the code names no word."""
