import pytest

NAME_COLUMNS = {
    "nav.budget": ("envelopes", "name"), "nav.transactions": ("register", "payee"),
    "accounts.checking": ("register", "payee"), "nav.bills": ("bills", "payee"),
    "nav.debts": ("debts", "name"), "nav.goals": ("goals", "name"),
    "nav.payees": ("payees", "name"),
}  # fmt: skip


@pytest.mark.slow
@pytest.mark.parametrize(("width", "scrolls"), [(1024, False), (800, True)])
def test_a_narrow_screen_leaves_every_tables_names_readable(app, width, scrolls):
    app.page.set_viewport_size({"width": width, "height": 768})
    for link, (table, column) in NAME_COLUMNS.items():
        app.click(link)
        assert app[table].locator(f"th[data-column={column}]").bounding_box()["width"] >= 120, link
        if not scrolls:
            assert app[f"{table}:pane"].evaluate("p => p.scrollWidth === p.clientWidth"), link
