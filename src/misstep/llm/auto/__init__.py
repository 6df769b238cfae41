"""The model's part in `auto`: it writes a plan for each shape of question, and more turns where a search needs them."""
