"""The network that scores the parts of a calculation. A calculation's score is the sum of its parts' scores."""

from types import ModuleType
from typing import NamedTuple, cast

import numpy as np

from misstep.reading.learned.weights import Array, Weights

OPERATIONS = 4
"""Adding, subtracting, multiplying and dividing, in that order."""
_IS_SYMMETRIC = np.array([1, 0, 1, 0], np.float32)


class Scores(NamedTuple):
    """What each part of a calculation adds to its score."""

    uses: Array  # [operands]: for using an operand
    # [operands, operands, OPERATIONS]: for an operation with one anywhere on its left, and the other on its right
    pairs: Array
    siblings: Array  # [operands, operands, OPERATIONS]: for an operation on just those two
    sides: Array  # [operands, 2, OPERATIONS]: for an operand that is the whole of an operation's left or right side
    repeats: Array  # [operands, operands]: for using two that come from the same words
    results: Array  # [OPERATIONS, 3]: for an operation that gives a whole number, hundredths, or anything else
    endings: Array  # [OPERATIONS, endings]: for the last operation, with what is then done to its result
    # This is no further part. It is the share of `pairs` that is the logarithm of the chance of each operation.
    operations: Array

    def restricted(self, kept: Array) -> "Scores":
        """The scores of some of the operands."""
        by_pair = {
            name: getattr(self, name)[np.ix_(kept, kept)] for name in ("pairs", "siblings", "repeats", "operations")
        }
        return self._replace(uses=self.uses[kept], sides=self.sides[kept], **by_pair)


def scores_of(embedded: Array, relations: Array, weights: Weights, arrays: ModuleType = np) -> Scores:
    """`embedded` has the sum of its features' embeddings for each operand, and then for the question.

    Fitting passes a library that can differentiate as `arrays`, and a batch of stories in a further first axis.
    """

    def times(inputs: Array, name: str) -> Array:
        """A product with some weights. NumPy's is many times quicker if the inputs are one matrix."""
        product = arrays.dot(arrays.reshape(inputs, (-1, inputs.shape[-1])), weights[name])
        return cast("Array", arrays.reshape(product, (*inputs.shape[:-1], -1)))

    own, question = arrays.maximum(embedded[..., :-1, :], 0), arrays.maximum(embedded[..., -1:, :], 0)
    operand = own + arrays.maximum(own @ weights["own"] + question @ weights["question"], 0)
    left, right = (operand @ weights["left"])[..., :, None, :], (operand @ weights["right"])[..., None, :, :]
    pair = arrays.maximum(left + right + times(relations, "relations"), 0)
    by_pair = times(pair, "pairs")
    operations = by_pair[..., :OPERATIONS]
    operations = operations + arrays.swapaxes(operations, -2, -3) * _IS_SYMMETRIC
    totals = arrays.dot(arrays.exp(operations), 1 - _IS_SYMMETRIC / 2)
    operations = operations - arrays.log(totals + arrays.swapaxes(totals, -1, -2))[..., None]
    endings = question[..., 0, :] @ weights["endings"] + weights["ending bias"]
    sides = arrays.reshape(arrays.dot(operand, weights["sides"]), (*operand.shape[:-1], 2, OPERATIONS))
    sides = sides + sides[..., ::-1, :] * _IS_SYMMETRIC
    totals = arrays.sum(arrays.dot(arrays.exp(sides), 1 - _IS_SYMMETRIC / 2), axis=-1)
    siblings = times(pair, "siblings")
    return Scores(
        uses=arrays.dot(operand, weights["uses"]) + weights["use bias"],
        pairs=operations + times(pair, "affinities"),
        siblings=siblings + arrays.swapaxes(siblings, -2, -3) * _IS_SYMMETRIC,
        sides=sides - arrays.log(totals)[..., None, None],
        repeats=by_pair[..., OPERATIONS] + weights["repeat bias"],
        results=weights["results"],
        endings=arrays.reshape(endings, (*endings.shape[:-1], OPERATIONS, -1)),
        operations=operations,
    )
