"""From a start to one dominant set, on a working set that shrinks and grows as needed."""

from typing import NamedTuple

from explorer.core.arrays import FloatArray
from explorer.core.kernels import kernel
from explorer.dominant.dynamics import evolve
from explorer.dominant.invasion import SearchState, add_invaders, admit, drop_losers
from explorer.dominant.matrix import IN_PLACE, Matrix, Scratch, game_among, normalise
from explorer.dominant.pivoting import pivot_to_equilibrium
from explorer.dominant.repair import climb
from explorer.dominant.validation import INFECTION, Settings

SHORTEST_ROUND = 8


class Outcome(NamedTuple):
    """The first `size` of the state's members; they are a set if their cohesiveness is not 0."""

    size: int
    cohesiveness: float
    iterations: int
    converged: bool


@kernel(_nrt=False)
def settle(
    matrix: Matrix, settings: Settings, state: SearchState, scratch: Scratch, size: int
) -> Outcome:
    """Evolve the state's first `size` members until no remaining vertex can invade them.

    Each round plays the game among the members alone, drops the losers and calls in invaders.
    Once the dynamics have had their `patience`, the repair takes over. It also adds a last round,
    which probes the curvature.
    """
    limit, stop, kappa = settings.max_iterations, state.stop, settings.kappa
    iterations, converged, probing, invaded = 0, False, False, False
    while iterations < limit and not (converged or stop[0]):
        share, players = state.share[:size], size
        game = game_among(matrix, state.members[:size], settings.alpha, state.place, scratch)
        if invaded:
            admit(game, share)
        solvable = settings.symmetric or size + 2 <= len(scratch.tableau)
        at_rest, overdue = False, solvable and iterations >= settings.patience
        pivoting = overdue and not (settings.symmetric or probing)
        if not probing:
            steps = SHORTEST_ROUND
            if not overdue:  # long enough to pay for copying the game
                steps += iterations // 2 + (size // 2 if settings.dynamics == INFECTION else 0)
            steps = min(steps, limit - iterations)
            used, at_rest, kappa = evolve(game, share, settings, kappa, steps, stop)
            iterations += max(used, 1)
        left = limit - iterations
        if probing or (settings.repair and settings.symmetric and (at_rest or overdue)):
            used, at_rest = climb(game, share, settings, bool(probing), left, stop)
            iterations += used
        elif pivoting and not at_rest:  # the next round verifies the result
            nudge = settings.tolerance / 1000
            iterations += pivot_to_equilibrium(game, share, scratch.tableau, nudge, left, stop)
        # Pivoting keeps the losers, or they and the invaders could take turns for ever.
        size, invaded = size if pivoting else drop_losers(state, size), False
        if probing:
            converged, probing = at_rest, False
        elif at_rest or size > 0.8 * players:  # while many members still leave, invaders can wait
            members, size = size, add_invaders(matrix, settings, state, size)[0]
            invaded = size > members
            if at_rest and not invaded:
                probing = settings.repair and not pivoting
                converged = not probing
    if not _apply_threshold(state.share[:size], settings):
        return Outcome(drop_losers(state, size), 0.0, iterations, converged)
    size = drop_losers(state, size)
    return Outcome(size, add_invaders(matrix, settings, state, size)[1], iterations, converged)


@kernel(**IN_PLACE)
def _apply_threshold(share: FloatArray, settings: Settings) -> bool:
    """Take away the shares that are too small, unless all are."""
    top = 0.0
    for i in range(len(share)):
        top = max(top, share[i])
    if top <= settings.threshold:
        return False
    for i in range(len(share)):
        share[i] *= share[i] > max(settings.threshold, settings.relative_threshold * top)
    normalise(share)
    return True
