"""One module for each region of the page, with the commands that its controls run.

Importing this package imports them all, which registers their parts and commands.
"""

import importlib
import pkgutil

for _module in pkgutil.iter_modules(__path__, prefix=f"{__name__}."):
    importlib.import_module(_module.name)
