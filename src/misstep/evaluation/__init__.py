"""The paper's experiments, on anyone's data: curation, splits, baselines, measures and the user study."""
