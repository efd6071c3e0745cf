"""Communities: the sets of vertices that are far denser than chance."""

from explorer.community.listing import Communities, Memberships, communities
from explorer.community.naming import CommunityName

__all__ = ["Communities", "CommunityName", "Memberships", "communities"]
