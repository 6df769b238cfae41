"""Pages and print."""
