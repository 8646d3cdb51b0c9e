import numpy as np

import helpers
from helpers.questions import ch14 as questions
from tests.book.workings import given, says

GAMMA = 5**-0.5


def _promise(n, gamma, eta, steps):
    return gamma - (np.log(n) + eta / 2) / (eta * gamma * steps)


def _widest(Z):
    return helpers.fit_svc(np.vstack([Z, -Z]), np.repeat([1, -1], len(Z)), budget=0)


def _separable_problems():
    rng = np.random.default_rng(0)
    for _ in range(20):
        Z = rng.normal(size=(rng.integers(1, 30), rng.integers(1, 6)))
        Z[:, 0] = abs(Z[:, 0]) + rng.uniform(0, 2)
        yield Z / np.linalg.norm(Z, axis=1).max()


def the_method(shares):
    assert shares(np.array([1e4, 1e4])).tolist() == [0.5, 0.5]


def three_points_by_hand(Z, fast, plain, descend, shares, least_margin):
    best = np.array([0.2, 0.8, 0])
    assert np.isclose(_widest(Z).half_width, GAMMA)
    yield GAMMA, Z @ [1, 2], best @ Z
    margins = Z @ fast[1]
    yield fast[1], margins, np.linalg.norm(fast[1]), least_margin(Z, fast[1])
    yield np.exp(-margins), shares(margins), shares(margins) @ Z, fast[2], least_margin(Z, fast[2])
    last = descend(Z, 100_000, plain)[-1]
    yield (
        given(100_000),
        says("only @ and its margin @", round(np.linalg.norm(last)), least_margin(Z, last)),
    )
    assert least_margin(Z, last) < least_margin(Z, fast[100])
    beta, updates = np.zeros(2), 0
    while (Z @ beta).min() <= 0:
        beta, updates = beta + Z[np.argmax(Z @ beta <= 0)], updates + 1
    yield says("That is @ updates", updates), beta, least_margin(Z, beta), 1 / GAMMA**2


def the_theorem(Z, long_fast, long_slow, shares, descend, least_margin):
    yield given(2018)
    yield says(
        "promises @ after 10 steps, @ after 100 and @",
        _promise(3, GAMMA, 1, np.array([10, 100, 1000])),
    )
    earlier, later = (GAMMA - least_margin(Z, long_slow[steps]) for steps in (300, 300**2))
    assert 0.3 < later / earlier < 0.6
    earlier, later = (GAMMA - least_margin(Z, long_fast[steps]) for steps in (10**4, 10**5))
    assert 9.9 < earlier / later < 10.1
    for rows in _separable_problems():
        gamma = _widest(rows).half_width
        for eta in (0.1, 1):
            path = descend(rows, 200, eta=eta)
            soft = -np.logaddexp.reduce(-path @ rows.T, axis=1)
            pulls = np.array([np.sum((shares(rows @ beta) @ rows) ** 2) for beta in path])
            assert all(np.diff(soft) >= eta * (pulls[1:] + pulls[:-1]) / 2 - 1e-12)
            least = [least_margin(rows, beta) for beta in path[1:]]
            assert all(least >= _promise(len(rows), gamma, eta, np.arange(1, 201)))


def the_shares_become_the_multipliers(Z, fast, fit, alpha, shares):
    assert np.allclose([*fit.beta, fit.beta0], [1, 2, 0])
    assert np.allclose(shares(Z @ fast[-1]), GAMMA**2 * alpha)
    yield alpha, GAMMA**2, GAMMA**2 * alpha


def other_losses_and_boosting():
    yield given(2004)


def a_small_neural_network(history):
    least = np.min(history, axis=1)
    yield given(2020), says("seen at step @", np.flatnonzero(least <= 0)[-1])
    assert round(least[10_000] / least[1000]) == 3
    assert np.median(history[10_000]) < np.median(history[1000])


def where_it_fails(Z, descend, least_margin):
    yield descend(np.array([[1], [-0.5]]), 200)[-1]
    assert _promise(1000, 0.01, 1, 74_000) < 0 < _promise(1000, 0.01, 1, 75_000)
    moved = np.vstack([Z[:2], [0, 1]])
    path = descend(moved, 1000)
    yield says("@ after one step and @ after five", [least_margin(moved, path[s]) for s in (1, 5)])
    assert least_margin(moved, path[-1]) > 0.99 * GAMMA


def exercise_14_1(shares):
    margins = np.array([2, 0.5])
    yield np.exp(-margins), shares(margins)[1], shares(margins)[1] / 2, questions.one_step.value


def exercise_14_2():
    Z, gamma = np.diag([0.8, 0.6]), questions.widest_of_two.value
    fit = _widest(Z)
    shares = gamma**2 * (fit.alpha[:2] + fit.alpha[2:])
    yield gamma, gamma * fit.beta, shares, shares @ Z


def exercise_14_3():
    steps = questions.steps_needed.value
    assert _promise(1000, 0.2, 1, steps - 1) < 0.18 <= _promise(1000, 0.2, 1, steps)
    yield (np.log(1000) + 0.5) / (0.1 * 0.2**2), steps


def exercise_14_4():
    yield 0.1**2 + 0.2**2, questions.multiplier_from_share.value


def exercise_14_5():
    yield 1 / 2


def exercise_14_6():
    fit = helpers.fit_svc([[1, 0], [1, 2]], [-1, 1], budget=0)
    assert np.allclose([*fit.beta, fit.beta0], [0, 1, -1])
    for c in (0.5, 1, 3):
        beta = _widest(np.array([[-1, 0, -c], [1, 2, c]])).beta
        assert np.allclose(beta, [-1 / (1 + c**2), 1, -c / (1 + c**2)])
