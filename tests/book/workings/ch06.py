import numpy as np
from IPython.utils.capture import capture_output

import helpers
from helpers.questions import ch06 as questions
from tests.book.workings import given, says


def the_maximal_margin_classifier(X, clean, strayed):
    yield len(X), clean.half_width, strayed.half_width


def what_a_slack_says():
    for margin in 0.7, -0.5:
        yield says("the margin @ has the slack @", margin, max(0, 1 - margin))


def the_six_points_by_hand(u, u0, distance, slack):
    yield u, u0, -distance[0], slack.sum()
    for row in zip(distance, slack, strict=True):
        yield says("| @ | @ |", row)
    assert np.sum(distance <= 0) == 1


def bias_and_variance(resample):
    with capture_output(display=False) as table:
        resample((2, 4), (1, 2), (0, 1, 30))
    rows = np.loadtxt(table.stdout.replace("%", "").splitlines()[2:])
    _, bias, deviation, wrong = rows.T
    yield says("falls from @ to @ degrees", deviation[[0, -1]])
    yield says("grows from @ to @ degrees", bias[[0, -1]])
    for phrase, percent in zip(("gets @", "falls to @", "in the end to @"), wrong, strict=True):
        yield says(phrase, percent / 100)
    assert wrong[0] > wrong[1] < wrong[2]
    y = np.repeat([-1, 1], 20)
    samples = np.random.default_rng(0).normal(np.outer(y, [2, 4]), [1, 2], (100, 40, 2))
    assert all(helpers.fit_svc(X, y, budget=30).slack.min() > 0 for X in samples)
    yield given(100_000)


def where_the_problem_has_no_answer(X, y):
    assert helpers.fit_svc(X, y, budget=6).half_width == np.inf
    assert helpers.fit_svc(X, y, budget=5.99).half_width < np.inf


def exercise_6_1():
    yield says("the signed distance is @ = @", [questions.signed_distance.value] * 2), 4**2


def exercise_6_2():
    yield says("the answer is @", questions.count_errors.value)
    yield says("The slacks are @, @ and @", np.maximum(0, 1 - np.array([0.4, -0.2, 1.1])))


def exercise_6_3():
    margins = np.array([3, 1.5, 0.5, -1, 2]) / 2
    yield says("the margins @, @, @, @, @", margins)
    yield says(
        "are @, @, @, @, @, and their total is @",
        np.maximum(0, 1 - margins),
        questions.total_slack.value,
    )


def exercise_6_4(X, y):
    least = helpers.fit_svc(X, y, budget=2)
    yield np.linalg.solve(X[[0, 2]].T, X[3]), least.half_width
    yield says("The margins are @, @, @, @, @, @", least.margins)


def exercise_6_7():
    yield given(100)
    y = np.repeat([-1, 1], 20)
    samples = np.random.default_rng(0).normal(np.outer(y, [1.5, 1.5]), 1, (20, 40, 2))
    narrow, wide = ([helpers.fit_svc(X, y, budget=b) for X in samples] for b in (8, 30))
    for X, fit in zip(samples, wide, strict=True):
        assert np.isclose(fit.beta0, -((X @ fit.beta).min() + (X @ fit.beta).max()) / 2)
    offsets = [np.std([fit.beta0 * fit.half_width for fit in fits]) for fits in (narrow, wide)]
    assert offsets[0] < offsets[1]
