"""What the learned readers share: their weights, the words round a number, and their calibrators.

`scripts/fit_reader.py` refits all of the weights. They are applied with NumPy alone.
"""
