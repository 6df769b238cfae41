"""Kindred misconceptions: one mistake, which the catalogue lists under another name in each topic where it arises.

A sighting of one counts for the others as if it were the same misconception with operands of another shape. A *family*
is a much looser likeness. The groups are model-written, and are not fitted to any students.
"""

KINDRED = {
    "adds tops and bottoms": "adds_tops_and_bottoms adds_algebraic_tops_and_bottoms adds_across_algebraic_fractions",
    "renames only the denominator": "changes_only_the_denominator scales_only_the_algebraic_denominators",
    "inverts the wrong fraction": "inverts_the_first_fraction inverts_the_wrong_algebraic_fraction",
    "divides part by part": "divides_tops_and_bottoms divides_term_by_term divides_complex_parts_separately",
    "scales one part of a fraction": """
        cancels_one_part_only converts_one_part_of_a_fraction rationalises_one_part_only
        multiplies_only_the_top_by_the_root uses_the_conjugate_below_only""",
    "adds to keep a proportion": """
        adds_to_make_an_equivalent_fraction completes_a_fraction_by_adding adds_the_difference subtracts_to_simplify
        subtracts_to_make_a_unit_ratio adds_the_scale_factor""",
    "multiplies only matching parts": """
        multiplies_each_side_of_the_point multiplies_wholes_and_fractions_separately multiplies_column_by_column
        multiplies_digits_in_line multiplies_only_matching_terms""",
    "takes the smaller part from the larger": """
        takes_smaller_digit_from_larger takes_smaller_fraction_from_larger subtracts_the_smaller_minutes
        subtracts_the_smaller_number""",
    "exchanges and keeps what was exchanged": "exchanges_without_paying_back exchanges_a_whole_and_keeps_it",
    "takes every unit to be decimal": """
        counts_a_hundred_minutes_to_the_hour subtracts_times_in_columns takes_every_unit_as_decimal
        regroups_units_in_hundreds exchanges_a_whole_for_ten""",
    "lines up first digits": "lines_up_on_the_left lines_up_first_digits",
    "drops a remainder": "drops_the_remainder drops_a_remainder_inside_a_fraction",
    "divides the larger by the smaller": """
        divides_larger_by_smaller divides_the_longer_digits_by_the_shorter divides_denominator_by_numerator
        divides_the_coefficient_by_the_number""",
    "spreads a power or a root over a sum": """
        spreads_a_power_over_a_sum raises_each_term_separately adds_under_the_root squares_each_surd_separately
        raises_an_equation_term_by_term keeps_only_the_ends_of_an_expansion applies_the_function_to_each_term
        adds_the_ratios_of_the_two_angles""",
    "takes a power for a product": """
        multiplies_base_by_exponent doubles_instead_of_squaring undoes_a_power_by_dividing
        multiplies_a_bracket_by_its_exponent confuses_powers_with_multiples divides_to_find_a_root
        divides_the_number_by_the_index divides_by_the_base_for_a_logarithm divides_by_the_base_for_an_exponent""",
    "does the operation to the exponents": """
        applies_the_operation_to_the_exponents multiplies_exponents_when_multiplying divides_the_exponents
        treats_exponents_like_the_first_parts""",
    "adds exponents for a power of a power": "adds_exponents_for_a_power_of_a_power adds_the_outer_exponent",
    "raises an exponent to the power": "raises_the_exponent_to_the_power raises_the_inner_exponent",
    "raises one factor of a product": """
        leaves_the_coefficient_unraised raises_only_the_letters leaves_a_binomials_numbers_unraised""",
    "applies a factor to one term": """
        multiplies_only_the_first_term divides_only_one_term divides_only_the_first_term
        divides_one_term_of_the_other_side scales_one_term_of_a_side""",
    "squares a negative to a negative": """
        gets_the_sign_of_a_power_wrong two_negatives_give_a_negative substitutes_a_negative_without_brackets""",
    "ignores minus signs": """
        ignores_minus_signs substitutes_without_the_sign orders_without_the_signs orders_by_size_alone""",
    "forgets a negative solution": """
        forgets_the_negative_root takes_only_the_positive_case uses_one_root_of_an_inequality""",
    "reads roots with the signs in the brackets": """
        reads_roots_from_the_brackets reads_roots_from_the_factors reads_the_turning_point_with_wrong_signs
        reads_a_restriction_with_the_wrong_sign""",
    "scales an area as a length": "converts_area_as_length scales_an_area_as_a_length",
    "compares a part with a part": "writes_one_part_over_the_other compares_wanted_with_unwanted",
    "swaps the coordinates": "swaps_across_and_up swaps_the_coordinates",
    "works on each factor of a product": "multiplies_the_derivatives divides_the_derivatives integrates_each_factor",
    "forgets the inner derivative": "forgets_the_inner_derivative does_not_divide_by_the_inner_derivative",
}
"""The ids in each group, separated by spaces. No misconception is in two."""

_GROUP_OF = {id_: group for group, ids in KINDRED.items() for id_ in ids.split()}


def kin_of(misconception_id: str) -> str:
    """A label that kindred misconceptions share, and no others."""
    return _GROUP_OF.get(misconception_id, misconception_id)
