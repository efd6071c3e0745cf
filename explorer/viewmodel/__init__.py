"""From a case and a page's state to what is shown, in the app or in a report."""
