"""The report: one HTML file with a working slider, which needs no server and no network."""

from explorer.export.report.choices import usual_disclosure
from explorer.export.report.naming import Disclosure
from explorer.export.report.page import write_report

__all__ = ["Disclosure", "usual_disclosure", "write_report"]
