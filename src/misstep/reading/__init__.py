"""Reading: from a question's stem and key to the `Problem` that the rest of Misstep works with."""
