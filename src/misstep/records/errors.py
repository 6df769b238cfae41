"""The one exception that users are meant to see."""


class InputError(ValueError):
    """Something the user gave cannot be used. The message names the place, the cause and the remedy."""


def missing_extra(purpose: str, extra: str) -> InputError:
    """The error for work that needs an optional part of Misstep."""
    return InputError(
        f"{purpose} needs the {extra} extra. In Misstep's folder, install it again with that extra beside any others: "
        f'uv tool install ".[{extra}]", or pip install ".[{extra}]".'
    )
