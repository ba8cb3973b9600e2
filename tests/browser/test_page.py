"""report.html in headless Chromium. With SCREENSHOT=PATH, the second test saves the picture for the manual."""

import os
import shutil

import pytest
from ansible_collections.kubeready.node.plugins.plugin_utils.report.baseline import with_baseline
from ansible_collections.kubeready.node.plugins.plugin_utils.report.files import write_reports
from playwright.sync_api import sync_playwright
from support.reports import MARKUP, entry_of, fleet, with_markup


@pytest.fixture(scope="module")
def browser():
    program = shutil.which("chromium")
    assert program, "chromium is not installed; `make browser` installs it"
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program)


@pytest.fixture
def shown(browser, tmp_path):
    page, complaints, requests = browser.new_page(viewport={"width": 1280, "height": 720}), [], []
    page.on("pageerror", lambda error: complaints.append(error))
    page.on("console", lambda message: complaints.append(message.text))
    page.on("request", lambda request: requests.append(request.url))

    def show(entries):
        write_reports(tmp_path, entries)
        page.goto((tmp_path / "report.html").as_uri())
        return page

    yield show
    assert (complaints, len(requests)) == ([], 1)


def hosts_of(page):
    return page.locator("tbody th").all_inner_texts()


def test_the_map_leads_to_evidence_and_fix(shown):
    page = shown(fleet())
    assert page.locator("nav button").all_inner_texts() == ["8 blocked", "1 unknown", "1 unreachable", "4 ready"]
    assert page.locator("thead button").first.inner_text() == "modules.missing (7)"
    page.get_by_role("button", name="node-1", exact=True).click()
    assert page.locator("aside h2").inner_text() == "node-1: blocked, cause runtime.cri_disabled"
    assert page.locator("tr[aria-selected=true] td.blocker").count() == 6
    assert all(text in page.locator("aside").inner_text() for text in ("/etc/fstab:2", "fix: Keep swap from returning"))


def test_it_opens_with_causes_date_versions_proof_and_commands(shown):
    entries = {name: {**entry, "audited_at": "2027-01-02T03:04:05Z"} for name, entry in fleet(healthy=49).items()}
    entries["node-2"] = with_baseline(entries["node-2"], entry_of("healthy"))
    page = shown(entries)
    page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    assert page.locator("#about").inner_text().startswith("Audited 2027-01-02 03:04 UTC · kubelet 1.34.3 · runtime")
    first, second = page.locator("#causes article").all()[:2]
    assert first.inner_text().startswith("6 guests on pve3 blocker modules.missing")
    assert second.bounding_box()["y"] < 300
    second.get_by_role("link", name="node-2").click()
    assert page.locator("aside h3").first.inner_text().startswith("new blocker swap.active")
    assert page.locator(".proof span").all_inner_texts()[:2] == ["✗ kubelet", "✓ runtime"]
    page.screenshot(path=os.environ.get("SCREENSHOT"))
    page.get_by_role("button", name="Copy").first.click()
    assert page.evaluate("navigator.clipboard.readText()").endswith("kubeready.node.remediate --limit NODE")


def test_blockers_stand_left_of_commoner_notes(shown):
    noted = entry_of("healthy")
    noted["findings"] = [{**entry_of("swap_on")["findings"][0], "id": "a.note", "severity": "info"}]
    page = shown({**dict.fromkeys("abc", noted), "d": entry_of("swap_on")})
    assert page.locator("thead button").all_inner_texts() == [
        "swap.active (1)",
        "kubelet.not_running (1)",
        "a.note (3)",
    ]


def test_filters_add_up(shown):
    page = shown(fleet())
    page.get_by_role("button", name="swap.active").click()
    assert hosts_of(page) == ["node-1", "node-2", "node-5"]
    page.get_by_role("button", name="4 ready").click()
    assert hosts_of(page) == ["node-5"]
    assert "waived until 2999-01-31" in page.locator("aside").inner_text()
    page.get_by_role("searchbox").fill("no such text")
    assert (hosts_of(page), page.locator("aside").inner_text()) == ([], "No host matches.")


def test_a_large_fleet_comes_in_parts(shown):
    page = shown({**fleet(healthy=1889), **dict.fromkeys((f"down-{n}" for n in range(100)), entry_of("swap_on"))})
    assert len(hosts_of(page)) == 300
    page.get_by_role("button", name="1700 more").click()
    assert len(hosts_of(page)) == 600
    cause = page.locator("#causes article").first
    cause.get_by_role("link", name="and 94 more").click()
    assert cause.get_by_role("link").count() == 102


def test_a_nodes_text_stays_text(shown):
    page = shown(with_markup())
    assert hosts_of(page) == [MARKUP]
    assert MARKUP in page.locator("aside li").all_inner_texts()
    assert page.locator("img").count() == 0
