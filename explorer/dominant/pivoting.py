"""An equilibrium of an asymmetric game, around which the dynamics may circle for ever."""

from explorer.core.arrays import BoolArray, FloatArray
from explorer.core.kernels import kernel
from explorer.dominant.matrix import IN_PLACE, Game, add_row, irregular, normalise

LEAST_PIVOT = 1e-9
ROUNDED_ZERO = 1e-13
LEAST_UNIT = 1e-100


@kernel(**IN_PLACE)
def pivot_to_equilibrium(
    game: Game, share: FloatArray, tableau: FloatArray, nudge: float, limit: int, stop: BoolArray
) -> int:
    """Lemke and Howson's walk along the edges of {z ≥ 0 : (B + 2)z + slack = 1}.

    It starts by raising the centroid's z, and ends where each vertex has z = 0 or slack = 0.
    There z, normalised, is an equilibrium. The `nudge` breaks ties, on which the walk could
    cycle. Returns the number of pivots; the shares change only if the walk ended.
    """
    size, centroid = len(share), 0
    # The tableau has a row for each variable at 0. Two more rows hold the other variables' values:
    # one with the nudge, which steers the walk, and one without, which gives the shares.
    # Vertex i's z is named i + 1, and its slack −(i + 1).
    at_zero, basic, value = game.vectors[0, :size], game.vectors[1, :size], tableau[size, :size]
    true_value, unit = tableau[size + 1, :size], game.vectors[2, :size]
    for i in range(size):
        # Each payer's entries get their own unit, or small ones would be lost beside the 2.
        unit[i] = max(game.alpha, LEAST_UNIT)
        for arc in range(game.matrix.start[i], game.matrix.start[i + 1]):
            unit[i] = max(unit[i], game.matrix.weight[arc])
        for j in range(size):
            tableau[i, j] = 2 - game.alpha / unit[i] * (i == j)
        add_row(game.matrix, i, 1 / unit[i], tableau[i])
        at_zero[i], basic[i], value[i] = i + 1, -(i + 1), 1 + nudge * irregular(i)
        true_value[i] = 1.0
        centroid = i if share[i] > share[centroid] else centroid
    entering = centroid
    for pivots in range(1, limit + 1):
        rate, leaving = tableau[entering], -1
        for i in range(size):
            if rate[i] > LEAST_PIVOT and (
                leaving < 0 or value[i] / rate[i] < value[leaving] / rate[leaving]
            ):
                leaving = i
        if leaving < 0 or stop[0]:
            return pivots
        _exchange(tableau, size, int(entering), int(leaving))
        name = basic[leaving]
        basic[leaving], at_zero[entering] = at_zero[entering], name
        if abs(name) == centroid + 1:
            for i in range(size):
                share[i] = 0.0
            for i in range(size):
                if basic[i] > 0 and true_value[i] > ROUNDED_ZERO:
                    share[int(basic[i]) - 1] = true_value[i] / unit[int(basic[i]) - 1]
            normalise(share)
            return pivots
        for i in range(size):
            entering = i if at_zero[i] == -name else entering
    return limit


@kernel(**IN_PLACE)
def _exchange(tableau: FloatArray, size: int, entering: int, leaving: int) -> None:
    rate = tableau[entering]
    pivot = rate[leaving]
    for other in range(size + 2):
        if other != entering:
            row = tableau[other]
            factor = row[leaving] / pivot
            for i in range(size):
                row[i] -= factor * rate[i]
            row[leaving] = factor
    for i in range(size):
        rate[i] /= -pivot
    rate[leaving] = 1 / pivot
