"""A penalised logistic regression, asked for in the way that this scikit-learn wants."""

from typing import Any

from sklearn.linear_model import LogisticRegression


def logistic_regression(alpha: float, **options: Any) -> LogisticRegression:
    """scikit-learn 1.10 deprecates `C` for `alpha`, its inverse. Python 3.11 stops at 1.9."""
    model = LogisticRegression(**options)
    penalty = {"alpha": alpha} if "alpha" in model.get_params() else {"C": 1 / alpha}
    return model.set_params(**penalty)
