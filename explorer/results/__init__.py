"""One network with all that is computed from it."""

from explorer.results.analysis import Analysis, analyze
from explorer.results.scores import Scores, Scoring

__all__ = ["Analysis", "Scores", "Scoring", "analyze"]
