"""Install a wheel or a git address in a new environment, and use it away from the checkout.

python .ci/check_install.py WHEEL_OR_ADDRESS
"""

import json
import subprocess
import sys
import tempfile
import venv
from pathlib import Path

from playwright.sync_api import sync_playwright

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))
from tests.browser.driver import Tab, launch, serving


def main(package: str) -> None:
    with tempfile.TemporaryDirectory() as name, sync_playwright() as playwright:
        folder = Path(name)
        venv.create(folder / "venv", with_pip=True)
        scripts = folder / "venv" / ("Scripts" if sys.platform == "win32" else "bin")
        subprocess.run([scripts / "pip", "install", "-q", package], check=True)
        command = [str(scripts / "density-explorer")]

        with serving(command=command, cwd=folder) as app:
            tab = Tab(launch(playwright), app.address)
            tab.page.wait_for_selector("#progress:has-text('Compiling')")
            assert len(tab.settle().having("highlighted")) == 11
            assert tab.page.evaluate("getComputedStyle(page).display") == "grid", "no styles"
            assert "Pearl Owl" in tab.text("#communities")
            assert tab.open_case("Karate").text("#level-summary").startswith("Level 1 of 4 ")
            assert not tab.complaints, tab.complaints

        (folder / "edges.csv").write_text("source,target\na,b\nb,c\nc,a\nc,d\nd,e\nf,g\n")
        summary = subprocess.check_output([*command, "analyze", "edges.csv", "--json"], cwd=folder)
        assert json.loads(summary)["levels"] == 2
        subprocess.run(
            [*command, "report", "edges.csv", "--out", "page.html"], cwd=folder, check=True
        )
        assert "level-slider" in (folder / "page.html").read_text(encoding="utf-8")
    print("The installed package runs the app, analyze and report.")


if __name__ == "__main__":
    main(sys.argv[1])
