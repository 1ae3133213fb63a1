"""A Gaussian-process kernel for each of the seven models, and exact classification with it for up to four labels.

All but the graph kernel's form is reconstructed. The likelihood is a probit: a label is y = sign(f + noise) with
unit noise, so z = y (f + noise) is Gaussian with covariance diag(y) K diag(y) + I, and the labels are observed
exactly when all of z is positive.
"""

from itertools import combinations
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from experiment.learners.manifold import GRAPH, MODELS, laplacian
from stimuli.crosshairs.decks import Deck, Labels

Array = NDArray[np.float64]


class Hyperparameters(NamedTuple):
    length_scale: float
    graph_weight: float
    """c: how strongly the graph binds neighbours together."""
    variance: float = 1.0
    """Of every kernel, against the probit's unit noise."""
    intercept: float = 1.0
    """The linear kernels' prior variance at the centre of the square, as a multiple of `variance`."""


def kernels(deck: Deck, h: Hyperparameters) -> Array:
    """One matrix over the deck's cards for each model, in the order of MODELS. With d = |x - z| / length scale:

    nearest-l2: exp(-(d1² + d2²) / 2)         multi-vertical: exp(-d1² / 2)
    nearest-l1: exp(-(d1 + d2))               single-vertical: intercept + (x1 - 1/2)(z1 - 1/2)

    and likewise for horizontal. The graph kernel is k(x, z) - k_x' inv(I + c L K) c L k_z on nearest-l2's K
    (Sindhwani, Niyogi & Belkin, 2005). Over the cards that is inv(I + c K L) K, which loses fewer digits.
    """
    d1, d2 = (np.abs(x[:, None] - x) / h.length_scale for x in deck.points.T)
    x1, x2 = deck.points.T - 0.5
    base = np.exp(-(d1**2 + d2**2) / 2)
    warped = np.linalg.solve(np.eye(len(base)) + h.graph_weight * base @ laplacian(deck.graph), base)
    named = {
        GRAPH: (warped + warped.T) / 2,
        "nearest-l2": base,
        "nearest-l1": np.exp(-(d1 + d2)),
        "multi-vertical": np.exp(-(d1**2) / 2),
        "multi-horizontal": np.exp(-(d2**2) / 2),
        "single-vertical": h.intercept + np.outer(x1, x1),
        "single-horizontal": h.intercept + np.outer(x2, x2),
    }
    return np.array([h.variance * named[model] for model in MODELS])


_NODES, _WEIGHTS = np.polynomial.legendre.leggauss(16)


def evidence(kernel: Array, labels: Labels) -> Array:
    """p(y | K) = P(z > 0), for one kernel matrix over the labelled cards or for a stack of them."""
    return _orthant(_covariance(kernel, labels))


def twin_classes(kernel: Array, labels: Labels) -> Labels:
    """The sign of each card's posterior mean, from a kernel over all cards. A label of 0 is unknown.

    E[f(x) | y] = sum_i k(x, x_i) y_i q_i / p(y), where q_i = density of z_i at 0 x P(other z > 0 | z_i = 0)
    (Tallis, 1961).
    """
    known = np.flatnonzero(labels)
    covariance = _covariance(kernel[np.ix_(known, known)], labels[known])
    q = [_orthant(_given_zero(covariance, i)) / np.sqrt(covariance[i, i]) for i in range(len(known))]
    classes: Labels = np.sign(kernel[:, known] @ (labels[known] * np.array(q))).astype(np.int64)
    return classes


def _covariance(kernel: Array, labels: Labels) -> Array:
    return kernel * np.outer(labels, labels) + np.eye(len(labels))


def _given_zero(covariance: Array, i: int) -> Array:
    """The covariance of the others, given that the ith is 0."""
    others = np.delete(np.arange(covariance.shape[-1]), i)
    column = covariance[..., others, i]
    explained = column[..., None] * column[..., None, :] / covariance[..., i, i, None, None]
    return covariance[..., others[:, None], others] - explained


def _orthant(covariance: Array) -> Array:
    """P(z > 0) for a centred Gaussian of d <= 4 dimensions, with correlations r.

    Up to three: 2^-d + sum(asin r_ij) / (2^(d - 1) pi) (Sheppard, 1899). For four, the derivative with respect
    to r_ij is the density of (z_i, z_j) at 0 x P(other two > 0 | z_i = z_j = 0) (Plackett, 1954); it is
    integrated along t r, from independence at t = 0.
    """
    d = covariance.shape[-1]
    spread = np.sqrt(np.diagonal(covariance, axis1=-2, axis2=-1))
    r = covariance / (spread[..., None] * spread[..., None, :])
    total = np.full(r.shape[:-2], 0.5**d)
    pairs = list(combinations(range(d), 2))
    if d < 4:
        total += sum(np.arcsin(r[..., i, j]) for i, j in pairs) / (2 ** (d - 1) * np.pi)
        return total
    # t = 1 - u² gathers the nodes near t = 1, where a strong correlation makes the integrand steep.
    u = (_NODES + 1) / 2
    path = np.eye(d) + (1 - u**2)[:, None, None] * (r - np.eye(d))[..., None, :, :]
    for i, j in pairs:
        density = 1 / (2 * np.pi * np.sqrt(1 - path[..., i, j] ** 2))
        total += r[..., i, j] * ((density * _orthant(_given_zero(_given_zero(path, j), i))) @ (u * _WEIGHTS))
    return total
