"""What the projector and the phones say about the class's forest."""

from collections.abc import Iterator

from markupsafe import Markup

from iforest_lab.messages import number, say, trimmed
from iforest_lab.room.class_forest import KINDS, ClassForest, Progress


def about_the_class(forest: ClassForest) -> Iterator[Markup]:
    odd, ordinary = forest.gathered
    if not len(odd):
        yield say("room.forest.waiting")
        return
    if len(odd) == 1:
        yield say("room.forest.first", odd=trimmed(odd[0]), ordinary=trimmed(ordinary[0]))
        return
    for kind, depths in zip(KINDS, forest.gathered, strict=True):
        low, high = trimmed(depths.min()), trimmed(depths.max())
        spread = say("room.forest.range", low=low, high=high) if low != high else low
        yield say(f"room.forest.summary.{kind}", spread=spread, mean=number(depths.mean()))
    if wrong := int((ordinary < odd).sum()):
        yield say("room.forest.wrong", count=wrong)


def about_a_tree(forest: ClassForest, progress: Progress) -> Iterator[Markup]:
    point = progress.point
    path, made = progress.paths[point], progress.cuts[point]
    if made < len(path) and not made:
        yield say("room.tree.begin")
    elif made < len(path):
        yield say("room.tree.company", count=path[made - 1].rows_left - 1)
    else:
        depth = forest.depths[point, progress.tree]
        if depth == made:
            yield say(f"room.tree.alone.{KINDS[point]}")
        else:
            yield say("room.tree.identical", depth=trimmed(depth))
        yield say("room.tree.done" if progress.is_done else "room.tree.next")
