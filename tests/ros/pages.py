"""The console's page in Chromium, used as a person would: by what its controls are called."""

from contextlib import suppress
from queue import SimpleQueue

import pytest
from selenium.common import (
    ElementClickInterceptedException,
    NoSuchElementException,
    StaleElementReferenceException,
)
from selenium.webdriver import ActionChains, Keys
from selenium.webdriver.common.by import By

from tests.ros.graphs import PATIENCE, eventually
from tools.chromium import DRIVER
from tutee_nodes.runner.browser import follow_address

needs_chromium = pytest.mark.skipif(not DRIVER, reason="needs Chromium and chromedriver")
_REDRAWN = NoSuchElementException, StaleElementReferenceException, ElementClickInterceptedException


class Page:
    def __init__(self, browser, robot):
        self.browser, self.robot, addresses = browser, robot, SimpleQueue()
        follow_address(robot.node, addresses.put, opens=False)
        browser.get(addresses.get(timeout=PATIENCE))
        robot.reply()
        self.shows("#status", "Ready")

    def texts(self, selector):
        script = "return [...document.querySelectorAll(arguments[0])].map((one) => one.innerText)"
        return self.browser.execute_script(script, selector)

    def shows(self, selector, text):
        try:
            eventually(lambda: any(text in one for one in self.texts(selector)))
        except AssertionError:
            pytest.fail(f"{selector} never showed {text!r}:\n{self.texts('body')[0]}")

    def click(self, name, within="body"):
        named = f".//*[@aria-label={name!r} or self::button[normalize-space()={name!r}]]"
        self.click_on(within, named)

    def click_on(self, selector, path="."):
        def click():
            with suppress(*_REDRAWN):
                scope = self.browser.find_element(By.CSS_SELECTOR, selector)
                scope.find_element(By.XPATH, path).click()
                return True

        eventually(click)

    def press(self, *keys):
        ActionChains(self.browser, duration=0).send_keys(*keys).perform()

    def enter(self, name, text):
        """Into the box of that name, in place of what it holds."""
        box = self.browser.find_element(By.CSS_SELECTOR, f"[aria-label={name!r}]")
        box.send_keys(Keys.CONTROL, "a", Keys.NULL, text, Keys.ENTER)

    def type(self, line):
        self.enter("Say something to Tutee", line)

    def reply(self):
        """The robot's, once the page shows it and that it is the user's turn."""
        reply = self.robot.reply()
        eventually(lambda: reply.text.endswith(self.texts(".said p")[-1]))
        eventually(lambda: not self.texts("#status.busy") and self.texts("#answers button"))
        return reply

    def faults(self):
        """What the page's scripts threw, or its policy blocked."""
        log = self.browser.get_log("browser")
        return [line["message"] for line in log if line["source"] != "network"]
