"""Communities: the sets of vertices that are far denser than chance."""

from explorer.community.listing import Communities, Memberships, communities

__all__ = ["Communities", "Memberships", "communities"]
