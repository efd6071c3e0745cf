"""The former name of `matrix`, until the layout imports that."""

from explorer.community.matrix import TOTAL_STRENGTH
from explorer.community.matrix import Matrix as Links

__all__ = ["TOTAL_STRENGTH", "Links"]
