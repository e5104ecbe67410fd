"""A headless Chromium, for the console's tests and its animation."""

from __future__ import annotations

import shutil

from selenium import webdriver

DRIVER = shutil.which("chromedriver")
"""Given none, Selenium would download one."""
_FLAGS = (
    "--headless=new",
    "--no-sandbox",  # It cannot be had as root, as in CI.
    "--disable-gpu",
    "--disable-dev-shm-usage",
    "--disable-background-networking",
    "--no-proxy-server",
)


def chromium(width: int, height: int, *flags: str) -> webdriver.Chrome:
    """The size is the page's, in pixels."""
    if not DRIVER:
        raise SystemExit("This needs Chromium and chromedriver.")
    options = webdriver.ChromeOptions()
    for flag in (*_FLAGS, *flags):
        options.add_argument(flag)
    options.set_capability("goog:loggingPrefs", {"browser": "SEVERE"})
    browser = webdriver.Chrome(options, webdriver.ChromeService(DRIVER))
    resize(browser, width, height)
    return browser


def resize(browser: webdriver.Chrome, width: int, height: int) -> None:
    metrics = {"width": width, "height": height, "deviceScaleFactor": 1, "mobile": False}
    browser.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", metrics)
