"""Rules for calculus: derivatives, integrals, limits and sums."""
