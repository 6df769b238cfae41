"""Rules for number: arithmetic, fractions, decimals, percentages, ratio and measures."""
