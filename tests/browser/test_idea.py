"""The five lessons on the idea, as a learner uses them."""

import pytest
from playwright.sync_api import expect

from iforest_lab.lessons.cuts.state import Cuts
from iforest_lab.lessons.forest.state import Forest
from iforest_lab.lessons.subsample.trials import outcome
from iforest_lab.plots.tree import fold, layout

pytestmark = pytest.mark.slow


@pytest.mark.parametrize("data", ["blob", "faithful"])
def test_cuts_are_replayed_by_keyboard_and_drawn_where_the_record_has_them(tab, data):
    lesson = Cuts(data=data)
    lesson.pick_middle()
    tab.open(f"data={data}").press("Pick one from the middle")
    tab.button("Cut once").focus()
    for number, step in enumerate(lesson.steps[:3], 1):
        tab.page.keyboard.press("Enter")
        expect(tab.status).to_contain_text(f"Cut {number} fell")
        expect(tab.status).to_contain_text(f"leaves {step.rows_left} in")
        lines = tab.layers("plane", "Segment")[0]
        assert lines["xy"[step.column] + "0"][-1] == pytest.approx(step.threshold)
        assert len(tab.layers("tree", "Line")[0]["x"]) == number + 1
    tab.press("Step back")
    expect(tab.status).to_contain_text("Cut 2 fell")


def test_a_run_can_be_stopped_and_ends_in_isolation(tab):
    lesson = Cuts()
    lesson.pick_middle()
    tab.open().press("Pick one from the middle", "Run to isolation", "Stop")
    expect(tab.status).not_to_contain_text("alone after")
    tab.press("Run to isolation")
    expect(tab.status).to_contain_text(f"alone after {len(lesson.steps)} cuts", timeout=15_000)
    expect(tab.button("Cut once")).to_be_disabled()


def test_points_are_picked_added_dragged_and_deleted(tab):
    X, mouse = Cuts().points.X, tab.page.mouse
    tab.open().click_at("plane", *X[26])
    expect(tab.status).to_contain_text("Point 27 shares the plane with 29")

    tab.page.get_by_role("radio", name="Add").check()
    tab.click_at("plane", 6.5, 4.5)
    expect(tab.status).to_contain_text("Point 31 shares the plane with 30")

    mouse.down()
    mouse.move(*tab.pixel("plane", -6.5, -4.5), steps=30)
    mouse.up()
    star = tab.ready().layers("plane", "Scatter")[-1]
    assert (*star["x"], *star["y"]) == pytest.approx((-6.5, -4.5), abs=0.1)

    tab.page.get_by_role("radio", name="Delete").check()
    tab.click_at("plane", *X[26])
    expect(tab.status).to_contain_text("Point 30 shares the plane with 29")


def test_pointing_at_a_leaf_shows_its_cell_and_clicking_picks_its_point(tab):
    lesson = Cuts()
    tree, point = lesson.shown, lesson.points.X[25]
    leaf = tree.leaves(point)[0]
    place = layout(tree, fold(tree, lesson.path)[1])[0][leaf], tree.depth[leaf]
    tab.open().page.mouse.move(*tab.pixel("tree", *place))
    expect(tab.page.get_by_text(f"Depth {place[1]}: 1 point in this box")).to_be_visible()
    cell = tab.layers("plane", "Quad")[1]
    assert cell["left"][0] <= point[0] < cell["right"][0]
    assert cell["bottom"][0] <= point[1] < cell["top"][0]
    tab.click_at("tree", *place)
    expect(tab.status).to_contain_text("Point 26 is alone")


def test_the_forest_grows_scores_a_new_point_and_replays_a_tree(tab):
    one_tree = tab.open("lesson=forest").layers("plane", "Image")
    tab.press("Grow to 10")
    expect(tab.status).to_contain_text("After 10 trees")
    assert tab.layers("plane", "Image") != one_tree
    tab.click_at("plane", 5.5, 45)
    expect(tab.status).to_contain_text("The new point at (5.")

    depth = Forest(trees=10).followed["odd"].depths[6]
    tab.click_at("means", 7, depth)
    expect(tab.page.get_by_role("heading", name="Tree 7 of 100")).to_be_visible()
    expect(tab.page.get_by_role("definition").first).to_contain_text(f"{depth:g} cut")


@pytest.mark.parametrize("data", ["blob", "faithful"])
def test_the_algorithm_lights_each_line_in_turn(tab, data):
    lit = tab.open(f"lesson=algorithm&data={data}").page.locator('[aria-current="step"]')
    for line in "draw ψ rows", "pick a column", "draw p between", "split at p":
        tab.press("Next step")
        expect(lit).to_contain_text(line)
    tab.press("Back")
    expect(lit).to_contain_text("draw p between")
    tab.press("Skip to scoring")
    expect(lit).to_contain_text("start at the top")
    tab.page.get_by_role("slider", name="Step").press("End")
    expect(tab.status).to_contain_text("so its score is")


@pytest.mark.parametrize("data", ["blob", "faithful"])
def test_the_marker_follows_the_thumb_before_it_is_let_go(tab, data):
    slider = tab.open(f"lesson=score&data={data}").page.get_by_role("slider", name="Mean depth")
    box = slider.bounding_box()
    slider.hover()
    tab.page.mouse.down()
    tab.page.mouse.move(box["x"] + box["width"] / 4, box["y"] + 10, steps=5)
    depth = float(slider.input_value())
    expect(tab.status).to_contain_text(f"A mean depth of {depth:.2f} ")
    marker = tab.layers("curve", "Scatter")[-1]
    assert marker["y"][0] == pytest.approx(2 ** (-depth / 5.9900), abs=1e-4)
    thumb = box["x"] + box["width"] / 4
    assert tab.pixel("curve", marker["x"][0], 0)[0] == pytest.approx(thumb, abs=3)
    tab.page.mouse.up()
    tab.press("c(n)")
    expect(tab.status).to_contain_text("the score is 0.50")


def test_the_toggle_switches_between_masking_and_catching(tab):
    tab.open("lesson=subsample").page.get_by_role("radio", name="The whole data set").check()
    tab.ready()
    for name, psi in ("ψ = 256", 256), ("Full sample", 4096):
        tab.page.get_by_role("radio", name=name).check()
        caught = outcome("plain", 0, psi, "clean").caught.sum()
        expect(tab.status).to_contain_text(f"{caught} of 82")
        assert sum(len(layer["x"]) for layer in tab.layers("seen", "Scatter")) == psi
    assert len(tab.finished().layers("curve", "Line")[0]["x"]) == 12
