"""How an exact function says that it has no exact answer."""


class NoClosedFormError(ValueError):
    """No exact value was found. The message names the numerical alternative.

    >>> from theory import named
    >>> try:
    ...     named("waveform").bayes_risk()
    ... except NoClosedFormError as error:
    ...     print("estimate_bayes_risk" in str(error))
    True
    """
