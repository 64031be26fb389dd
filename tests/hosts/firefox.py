"""Drive Firefox with Selenium. Playwright sends a command that Firefox ESR 153 does not know."""

import shutil
from contextlib import contextmanager

from selenium import webdriver
from selenium.webdriver.support.wait import WebDriverWait


class Page:
    """As much of Playwright's page as `Canvas` and the helpers for JupyterLab use."""

    def __init__(self, driver):
        self.driver = driver

    def evaluate(self, code, arg=None):
        script = """const it = window.eval(`(${arguments[0]})`); // in the page's own scope
            return typeof it === "function" ? it(arguments[1]) : it"""
        return self.driver.execute_script(script, code, arg)

    def wait_for_function(self, code, arg=None):
        return WebDriverWait(self.driver, 120, 0.1).until(lambda _: self.evaluate(code, arg))

    def set_content(self, html):
        self.driver.get("about:blank")
        self.evaluate("html => { document.write(html); document.close() }", html)

    def add_script_tag(self, content):
        script = "Object.assign(document.createElement('script'), { text })"
        self.evaluate(f"text => document.head.append({script})", content)


@contextmanager
def firefox():
    """A page at double pixel density."""
    browser = shutil.which("firefox-esr") or shutil.which("firefox")
    if not (browser and (geckodriver := shutil.which("geckodriver"))):
        raise RuntimeError("put `firefox` or `firefox-esr`, and `geckodriver`, on the PATH")
    options = webdriver.FirefoxOptions()
    options.binary_location = browser
    options.add_argument("--headless")
    options.set_preference("layout.css.devPixelsPerPx", "2")
    with webdriver.Firefox(options, webdriver.FirefoxService(geckodriver)) as driver:
        driver.set_window_size(1500, 1100)
        driver.set_script_timeout(120)
        yield Page(driver)
