"""A case: one network with all that the user has done to it. It needs no picture and no page."""

from explorer.case.cache import Cache
from explorer.case.case import Case
from explorer.case.notes import Note, Notes, SavedView
from explorer.case.state import PageState, Scope, VertexSet

__all__ = ["Cache", "Case", "Note", "Notes", "PageState", "SavedView", "Scope", "VertexSet"]
