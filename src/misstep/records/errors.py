"""The only exception that users are meant to see."""


class InputError(ValueError):
    """Something that the user gave cannot be used. The message names the place, the cause and the remedy."""


def missing_extra(purpose: str, extra: str) -> InputError:
    """The error to raise when a task needs an optional part of Misstep that is not installed."""
    return InputError(
        f"{purpose} needs the {extra} extra. In Misstep's folder, install it again with that extra beside any others: "
        f'uv tool install ".[{extra}]", or pip install ".[{extra}]".'
    )
