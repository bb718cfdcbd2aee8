"""Check the table of features, and turn it into an array that the mathematics can use."""

from typing import Any

import numpy as np
from scipy import sparse
from sklearn.base import BaseEstimator
from sklearn.utils.validation import validate_data

from tellapart.arrays import Array, Floats


def checked_features(
    model: BaseEstimator, X: Any, *, reset: bool, accepts_sparse: bool, keeps_integers: bool
) -> Any:
    """Return X as a finite array, or as a CSR array that may share the caller's memory.

    A CSR array can hold one cell in several parts. Products do not mind; see `summed_parts`.
    With `reset` the model learns the number and the names of the columns; else X must match them.
    """
    # On small data validate_data costs more than most fits, so plain input goes round it.
    plain = _is_plain(X, accepts_sparse) and not hasattr(model, "feature_names_in_")
    if plain and reset:
        model.n_features_in_ = X.shape[1]
    elif not plain or X.shape[1] != model.n_features_in_:
        X = _converted(
            model,
            X,
            reset=reset,
            accept_sparse="csr" if accepts_sparse else False,
            dtype=[np.float64, np.int64] if keeps_integers else np.float64,
        )
    if X.dtype == bool and not isinstance(X, np.ndarray):
        X = summed_parts(sparse.csr_array(X))  # True + True is True, where 1.0 + 1.0 is not
    values = stored_values(X)  # SciPy's own `astype` would sort X
    if not (keeps_integers and values.dtype.kind in "iu"):
        values = values.astype(np.float64, copy=False)
        _require_finite(values.ravel(order="K"))
    if isinstance(X, np.ndarray):
        return values
    return sparse.csr_array((values, X.indices, X.indptr), shape=X.shape)


def stored_values(X: Any) -> Array:
    """All of a dense X, or the values that a sparse one stores."""
    return X if isinstance(X, np.ndarray) else X.data


def summed_parts(X: Any) -> Any:
    """X with one stored value for each cell, in a copy if need be."""
    # Text vectorisers leave rows unsorted, and storing by column is quicker than sorting them.
    if sparse.issparse(X) and not (X.has_canonical_format or X.tocsc().has_canonical_format):
        X = X.copy()
        X.sum_duplicates()
    return X


def _is_plain(X: Any, accepts_sparse: bool) -> bool:
    """Whether X is already a table of real numbers with at least one row and column."""
    known = type(X) is np.ndarray or (accepts_sparse and sparse.issparse(X) and X.format == "csr")
    return known and X.ndim == 2 and 0 not in X.shape and X.dtype.kind in "fiub"


def _converted(model: BaseEstimator, X: Any, **options: Any) -> Any:
    """Let scikit-learn convert X, unless that would pass off a gap as a number."""
    if isinstance(X, np.ma.MaskedArray) and np.ma.is_masked(X):
        raise ValueError("X has masked (missing) values. Drop those rows, or fill them in.")
    dtypes = set(X.dtypes) if hasattr(X, "iloc") and X.ndim == 2 else [getattr(X, "dtype", None)]
    if any(getattr(dtype, "kind", None) in ("M", "m") for dtype in dtypes):
        raise ValueError("X holds dates or durations. Convert them to numbers, such as days.")
    try:
        return validate_data(model, X, ensure_all_finite=False, **options)
    except ValueError as error:
        if "could not convert string" not in str(error):
            raise
        raise ValueError(
            f"X holds text ({error}). Encode such columns with sklearn.preprocessing."
            "OneHotEncoder, or with OrdinalEncoder for CategoricalNB."
        ) from None


def _require_finite(values: Floats) -> None:
    # A dot product is the quickest test, once there are enough values to pay for its threads.
    if (values.size > 2**17 and np.isfinite(np.vdot(values, values))) or np.isfinite(values).all():
        return
    if np.isnan(values).any():
        raise ValueError(
            "X contains NaN (missing values). Drop those rows, or fill them in with "
            "sklearn.impute.SimpleImputer in a pipeline."
        )
    raise ValueError("X contains infinity. Drop those rows, or replace the values by finite ones.")
