from playwright.sync_api import expect


def test_without_javascript_the_page_says_so_and_gives_the_emergency_numbers(open_page, product):
    page = open_page(java_script_enabled=False)

    page.goto(f"{product.url}/?language=en")

    assert "switch on JavaScript" in page.locator("noscript p").inner_text()
    expect(page.locator("noscript a[href='tel:112']")).to_be_visible()
