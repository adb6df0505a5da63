"""For each view of a temporary, the view of the host buffer that takes its place."""

from __future__ import annotations

import dataclasses
from dataclasses import dataclass

from copyelim.alias import region as regions
from copyelim.alias.buffer import View
from copyelim.alias.region import Region
from copyelim.ir import layout
from copyelim.ir.edit import Edits
from copyelim.ir.nodes import Op, Value
from copyelim.ir.types import MemRef, memref
from copyelim.ops.emit import Emitter
from copyelim.ops.registry import VIEWS
from copyelim.ops.views import Reshape


@dataclass(eq=False, slots=True)
class Image:
    """A planned view, made from `source` by repeating an op, by a reshape, or else by at most a cast."""

    old: View
    region: Region
    source: Image | None = None
    step: Op | Reshape | None = None
    made: MemRef | None = None
    """The type that the step gives."""
    type: MemRef | None = None
    """That type with the old view's shape, and with a unit stride where one is certain."""
    value: Value | None = None


class Images:
    """Planned in three rounds, since a guard changes the types: regions, then types, then ops."""

    def __init__(self, anchor: View, region: Region) -> None:
        self.base = Image(anchor, region)
        self.all: dict[View, Image] = {anchor: self.base}
        """Each after its source."""
        self._equal = [self.base]
        """The images that hold all of the anchor's elements."""
        self._top: Image | None = self.base

    def of(self, view: View) -> Image | None:
        """None if the view reaches outside the anchor, or cannot be made of the host."""
        chain = []
        while not (image := self.all.get(view) or self._alike(view)):
            if not view.parent:
                return None
            chain.append(view)
            view = view.parent
        for view in reversed(chain):
            op = view.value.op if view.derive else None
            kind = VIEWS.get(op.kind) if op else None
            if op and not (kind and kind.fits(op, image.region)):
                return None
            region, source = view.step(image.region), image.region
            # A view that goes by the pointer stays inside its source, as the old one did.
            if region.fence is view.value:
                region = region._replace(box=source.box, fence=source.fence)
            image = self.all[view] = Image(view, region, image, op)
        return image

    def _alike(self, view: View) -> Image | None:
        """The image of a view that is the anchor, or one that the anchor was reshaped from, by any name."""
        region, element = view.region, memref(view.value.type).element
        if region.box != self.base.old.region.box or element != memref(self.base.old.value.type).element:
            return None
        number = 0
        while number < len(self._equal) or self._climb():
            image = self._equal[number]
            if regions.same_region(region, image.old.region):
                return self.all.setdefault(view, Image(view, image.region, image))
            number += 1
        return None

    def _climb(self) -> bool:
        """Undo one more of the views that the anchor was made by."""
        child, self._top = self._top, None
        parent = child and child.old.parent
        if not child or not parent or not memref(parent.value.type).plain:
            return False
        op = child.old.value.op if child.old.derive else None
        step = VIEWS[op.kind].inverse(op) if op and op.kind in VIEWS else None
        region = child.region if not op else step and _reshaped(child, step, parent.region)
        if not region:
            return False
        self._top = self.all.setdefault(parent, Image(parent, region, child, step))
        self._equal.append(self._top)
        return True

    def sized_by(self) -> list[Value]:
        """The old views whose dynamic sizes new expansions ask for."""
        expansions = (image.old.value for image in self.all.values() if _expands(image))
        return [value for value in expansions if None in memref(value.type).shape]

    def assign_types(self, base: MemRef) -> Image | None:
        """Give every image its type, or return one that cannot have any."""
        for image in self.all.values():
            old, source = memref(image.old.value.type), image.source.type if image.source else base
            assert source
            image.made = _made_type(image.step, source, old) if old.plain else None
            if not image.made:
                return image
            image.type = _tidied(image.made, old, image.region)
        return None

    def materialise(self, image: Image, editor: Edits, start: Op) -> Value:
        """The value of an image. The base must have been given its own."""
        chain = []
        while not image.value:
            assert image.source
            chain.append(image)
            image = image.source
        value = image.value
        for image in reversed(chain):
            value = image.value = _emit(image, value, editor, start)
        return value


def _expands(image: Image) -> bool:
    return isinstance(image.step, Reshape) and image.step.kind == "expand"


def _reshaped(image: Image, step: Reshape, old: Region) -> Region | None:
    source, shape = image.region, memref(image.old.value.type).shape
    if step.kind == "expand":
        return regions.expand(source, step.groups, old.sizes)
    if step.kind == "permute":
        return regions.select_dims(source, [group[0] for group in step.groups])
    return regions.collapse(source, step.groups) if regions.can_collapse(source, step.groups, shape) else None


def _made_type(step: Op | Reshape | None, source: MemRef, old: MemRef) -> MemRef | None:
    if isinstance(step, Op):
        return VIEWS[step.kind].retype(step, source)
    if not step:
        return source
    if step.kind == "permute":
        return layout.permute(source, [group[0] for group in step.groups])
    if step.kind == "collapse":
        return layout.collapse(source, step.groups)
    if len(old.shape) == len(source.shape):
        return source
    # The verifier wants a dynamic dimension to expand to a dynamic group, and a static one to a static group.
    fits = all(
        (size is None) == any(old.shape[dim] is None for dim in group)
        for size, group in zip(source.shape, step.groups, strict=True)
    )
    return layout.expand(source, step.groups, old.shape) if fits else None


def _tidied(made: MemRef, old: MemRef, region: Region) -> MemRef:
    if made.layout and made.strides[-1:] == (None,) and old.strides[-1] == 1 and region.strides[-1] == region.width:
        made = layout.strided(made, made.shape, (*made.strides[:-1], 1), made.offset)
    return made if made.shape == old.shape else dataclasses.replace(made, shape=old.shape)


def _emit(image: Image, source: Value, editor: Edits, start: Op) -> Value:
    step, made, old = image.step, image.made, image.old.value
    assert made
    assert image.type
    # A view stays where the old one was, since its offsets may be defined just above it.
    emit = Emitter(editor, step if isinstance(step, Op) and start.pos <= step.pos else _just_after(source, start))
    if isinstance(step, Op):
        source = editor.insert(editor.clone(step, [source, *step.operands[1:]], [made.text]), emit.before).result
    elif step and step.kind == "permute":
        source = emit.permute(source, [group[0] for group in step.groups], made)
    elif step and len(made.shape) < len(memref(source.type).shape):
        source = emit.collapse(source, step.groups, made)
    elif step and len(made.shape) > len(memref(source.type).shape):
        sizes = [emit.size(old, axis) for axis in range(len(made.shape))]
        source = emit.expand(source, step.groups, sizes, made)
    return emit.cast(source, image.type)


def _just_after(value: Value, start: Op) -> Op:
    op = value.op
    return op.next if op and op.next and op.pos > start.pos else start
