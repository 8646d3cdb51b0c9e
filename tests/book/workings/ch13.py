from itertools import product

import numpy as np
from scipy.stats import binom

import helpers
from helpers.questions import ch13 as questions
from tests.book.workings import given, says


def _allowance(log_count, n):
    return np.sqrt((log_count - np.log(0.05)) / (2 * n))


def _terms(t, N, rules, n):
    """The polling term, the allowance's two logarithms, and the allowance."""
    logs = N * np.log(rules), np.log(N * (N + 1) ** 2 / 0.05)
    return 2 * np.exp(-N * t**2 / 8), logs, np.sqrt(sum(logs) / (2 * n))


def opening(images, learned, memorised):
    yield images[::2].shape, len(images[1::2]), images.max()
    assert np.array_equal(images, images.round())
    yield says("smallest margin is @", learned.margins.min())
    yield says("labels it is @", round(memorised.margins.min(), 3))


def the_perceptron():
    z, beta = np.array([[1, 3], [1, -1], [2, 1]]), np.zeros(2)
    for _ in range(4):
        margins = z @ beta
        yield says("(@, @) | @, @, @", beta, margins)
        beta = beta + z[np.argmax(margins <= 0)]
    assert margins.min() > 0
    yield says("allows @ updates", (z**2).sum(axis=1).max() / z[:, 0].min() ** 2)


def hoeffdings_inequality():
    yield given(40, 100), np.exp(-2 * 100 * 0.1**2), binom.cdf(40, 100, 0.5)
    for q, scale in product(np.linspace(0, 1, 21), [0.01, 1, 5, 50]):
        assert 1 - q + q * np.exp(-scale) <= np.exp(scale**2 / 8 - scale * q)


def choosing_among_many_rules(images):
    n, stumps = len(images[::2]), images.shape[1] * images.max() * 2
    yield images.shape[1], images.max(), stumps, stumps + 2, n, given(0.05)
    yield [_allowance(k * np.log(stumps + 2), n) for k in (0, 1, 1000)]


def the_margin_theorem():
    yield given(1998)


def a_worked_example(coins, vote, bound):
    assert {stump.feature for stump in vote.stumps} == {0, 1, 2}
    assert 0.32 < vote.margins.min() < 1 / 3 < np.median(vote.margins) + 0.01 < 0.36
    polling, logs, allowance = _terms(0.32, 400, 2 * coins.shape[1] + 2, len(coins))
    yield 1 / 3, -400 * 0.32**2 / 8, polling, logs, allowance**2, allowance, polling + allowance
    yield bound.value, bound.confidence, np.ceil(100 * bound.value) / 100


def where_the_theorem_fails(images, digits, learned, vote, memorised):
    missed = memorised.predict(images[1::2]) != digits[1::2]
    yield says("Its held-out error is @", missed.mean())
    assert helpers.vote_bound(learned.margins, 2050).vacuous
    yield round(np.mean(learned.predict(images[1::2]) != digits[1::2]), 3)
    yield helpers.vote_bound(np.tile(learned.margins, 100), 2050).value, _allowance(0, 1000)
    yield helpers.vote_bound(np.ones_like(learned.margins), 1).value
    patterns = np.array(list(product([-1, 1], repeat=3)))
    predicted = vote.predict(np.pad(patterns, ((0, 0), (0, 7))))
    assert np.array_equal(predicted, np.sign(patterns.sum(axis=1)))


def exercise_13_1():
    gamma = 2 / np.hypot(3, 4)
    yield gamma, (3 / gamma) ** 2, questions.most_updates.value


def exercise_13_2():
    yield 160 / 2000, np.log(500 / 0.05), 2 * 2000, _allowance(np.log(500), 2000)
    yield questions.best_of_many.value


def exercise_13_3():
    yield 2 / 0.05, 8 / 0.25**2, 8 / 0.25**2 * np.log(2 / 0.05), questions.poll_needed.value


def exercise_13_4():
    yield 1500 / 50_000, _terms(0.4, 200, 200, 50_000), questions.vote_limit.value


def exercise_13_6():
    polling, _, allowance = _terms(0.1, 2400, 102, 100_000)
    yield polling, allowance, 1 - 0.05, np.floor(100 * (0.5 - polling - allowance)) / 100
