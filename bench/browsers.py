"""The static page, in Chromium and Firefox."""

import json
import os
import subprocess

from measure import LASTMOVE, ROOT, WORK, run
from report import REPORT


def page() -> None:
    """Misère play, so that both seek the outcomes alone, and neither spends a set time on nim-values."""
    site, www = WORK / "site", ROOT / "crates" / "page" / "www"
    subprocess.run(["cargo", "run", "--quiet", "-p", "lastmove-site", "--", site], cwd=ROOT, check=True)
    subprocess.run(["npm", "ci", "--silent"], cwd=www, check=True)
    measured = subprocess.check_output(["node", "test/measure.js"], cwd=www, env={**os.environ, "SITE": str(site)})
    native = run(LASTMOVE, "solve", "wythoff; misere", "--threads", 1).seconds
    sizes, browsers = json.loads(measured)
    for files, compressed in sizes.items():
        REPORT.row(files, {f"{name}, MB": f"{size / 1e6:.2f}" for name, size in compressed.items()})
    for browser, times in browsers.items():
        wythoff = {"Wythoff, s": f"{times['wythoff']:.3f}", "Times native": f"{times['wythoff'] / native:.2f}"}
        REPORT.row(browser.title(), {"Stones, s from loading": f"{times['stones']:.2f}", **wythoff})
