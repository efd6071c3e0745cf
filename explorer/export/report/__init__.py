"""The report: one HTML file with a working slider, which needs no server and no network."""

from explorer.export.report.disclosure import Disclosure, Group, groups_of, usual_disclosure
from explorer.export.report.page import write_report

__all__ = ["Disclosure", "Group", "groups_of", "usual_disclosure", "write_report"]
