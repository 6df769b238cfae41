"""Rules that apply to any topic, such as stopping early or choosing the wrong operation."""
