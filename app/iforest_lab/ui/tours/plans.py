"""The lab's own tours. The title and the note of each stop are in `messages/*/tours.toml`."""

from iforest_lab.ui.tours.tour import ANSWER, CLICK, Step, Stop, Tour

_PLAY: Step = ("play",)
_SHOW_BELIEF: Step = ("commit", "x")
_OUTLIER = 27  # its row, among the opening points of the cuts lesson

# A stop's name is in people's links, so it stays.
_STOPS = [
    Stop("payment", "lesson=start", (("choose", 0),)),
    Stop("odd_game", "lesson=start&scene=odd_game", (CLICK,) * 2),
    Stop("ordinary_game", "lesson=start&scene=ordinary_game", (CLICK,) * 6),
    Stop("ranking", "lesson=start&scene=odd_cuts", (CLICK,) * 2),
    Stop("outlier", "lesson=cuts", (("cut_once",),) * 3),
    Stop("middle", "lesson=cuts&ask=1&point=18", (_PLAY, ANSWER)),
    Stop(
        "drag",
        "lesson=cuts&cut=3",
        (("drag", _OUTLIER, 2.6, -1.2), ("drag", _OUTLIER, -0.6, -0.4), _PLAY),
    ),
    Stop("by_hand", "lesson=cuts&edited=-5_0~-4_0~5_0&point=3", (_PLAY,)),
    Stop("trees", "lesson=forest", (ANSWER, *(CLICK,) * 6)),
    Stop("gap", "lesson=forest&data=faithful&trees=100", (("place", None, 3.1, 67),)),
    Stop("curve", "lesson=score&depth=0", (*(CLICK,) * 6, ("go_to", "longest"))),
    Stop("sizes", "lesson=score&ask=1&depth=6", (ANSWER, ("set", "n", "1024"))),
    Stop("lines", "lesson=algorithm&psi=4&trees=1", (CLICK,) * 15),
    Stop("sample", "lesson=subsample", (ANSWER, CLICK)),
    Stop(
        "dials",
        "lesson=subsample&scene=one",
        (("set", "neighbours", "0"), ("set", "fellows", "0")),
    ),
    Stop("two_trees", "lesson=subsample&psi=256&scene=one", (_PLAY,)),
    Stop("whole", "lesson=subsample&scene=all", (CLICK,)),
    Stop("threshold", "lesson=build&step=threshold", (CLICK,) * 3),
    Stop("probability", "lesson=pitfalls&belief=probability", (_SHOW_BELIEF,)),
    Stop("half", "lesson=pitfalls&belief=threshold", (_SHOW_BELIEF,)),
    Stop("ghosts", "lesson=family", (ANSWER, ("set", "level", "1"))),
    Stop("reasons", "lesson=explain", (CLICK,) * 2),
]


def _tour(length: int, **minutes: int) -> Tour:
    stops = {stop.name: stop for stop in _STOPS}
    return Tour(str(length), tuple(stops[name] for name in minutes), tuple(minutes.values()))


# fmt: off
TOURS = {tour.name: tour for tour in [
    _tour(5, payment=0, odd_game=1, ordinary_game=1, ranking=2, reasons=3, probability=4),
    _tour(
        15, payment=0, odd_game=1, ordinary_game=1, ranking=2, outlier=3, middle=4, trees=6,
        curve=9, sample=12,
    ),
    _tour(
        50, payment=0, odd_game=1, ordinary_game=2, ranking=3, outlier=4, middle=5, drag=7,
        by_hand=8, trees=12, gap=15, curve=17, sizes=20, lines=22, sample=28, dials=30,
        two_trees=31, whole=32, threshold=34, probability=38, half=41, ghosts=43, reasons=46,
    ),
]}
# fmt: on
