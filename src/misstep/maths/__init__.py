"""Mathematics as people write it: the expression tree, its grammar, printing and equivalence."""
