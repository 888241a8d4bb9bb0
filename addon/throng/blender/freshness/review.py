"""Keeping a verdict on each bake of a scene while the user edits it, without making an edit wait.

What stands still is read after every edit. What moves is played through again only once Blender's dependency graph
has reported a change to it, and in a window that is done in slices. Until it ends, the last verdict stands.
Where a rehearsal can't be trusted, the scene itself is played, if that is quick or the user asks for it.
"""

import enum
import time
from collections.abc import Callable, Generator
from typing import NamedTuple

import bpy

from ...engine.errors import ThrongError
from .. import edits
from ..motion import is_evaluated, is_simulated
from ..scene import Content, read_world, timing, without_range
from ..timeline import Timeline
from .judging import fingerprint_of, has_same_rate, heeds_view, matches
from .provenance import Fingerprint, Provenance, Span, provenance_of
from .rehearsal import rehearse

_QUICK_PLAY = 0.5  # Seconds for which the user may be kept waiting unasked.
_UNREADABLE = Fingerprint("", "")
_IN_DOUBT = Fingerprint("?", "?")
listeners: list[Callable[[], None]] = []  # Told when there is work for `Review.advance`.


class Verdict(enum.Enum):
    """From the worst to the best."""

    CHANGED = enum.auto()
    DOUBTFUL = enum.auto()  # Only playing the scene itself can tell, and that would take long.
    CHECKING = enum.auto()
    CURRENT = enum.auto()


class _Question(NamedTuple):
    """What does the scene give over this span?"""

    span: Span
    with_view: bool


class _Answer(NamedTuple):
    fingerprint: Fingerprint
    state: object  # Of the scene when it was given.


class Review:
    """One scene's. It holds no Blender data across an edit, since that may replace it."""

    def __init__(self) -> None:
        self._content = Content()  # As it was last read. It is empty if the scene could not be read.
        self._touches = 0  # How many edits have reached something that moves.
        self._moving: set[int] = set()  # By their uids.
        self._moves_besides_camera = False
        self._is_frame_bound = False
        self._are_all_watched = True  # Blender reports no change to an object that is disabled in viewports.
        self._selection: object = None
        self._heeds_view: dict[str, bool] = {}  # By a bake's inputs.
        self._answers: dict[_Question, _Answer] = {}
        self._wanted: dict[_Question, set[Fingerprint]] = {}  # Each with those of the bakes that wait for it.
        self._job: Generator[None, None, None] | None = None
        self._rehearses_truly = False  # Whether a rehearsal has been seen to give what playing the scene itself does.
        self._seconds_to_play = 0.0  # The longest that playing the scene itself is known to take.
        self._just_baked: tuple[Span, Fingerprint, object] | None = None  # With the `state` when it began.

    def note_reading(self, content: Content, timeline: Timeline | None = None) -> None:
        """Take in the scene as it was read after an edit. There is no timeline if it could not be read."""
        self._job = None
        self._heeds_view.clear()
        self._content = content
        self._selection = _selection()
        if timeline is None:
            return
        objects = [data for data in timeline.unsteady if isinstance(data, bpy.types.Object)]
        self._are_all_watched = all(is_evaluated(obj, timeline.depsgraph) for obj in objects)
        self._moves_besides_camera = timeline.moves_besides_camera
        self._is_frame_bound = timeline.is_frame_bound
        moving = {data.session_uid for data in timeline.unsteady}
        if any(map(is_simulated, objects)):
            moving.add(timeline.scene.session_uid)  # It has gravity, and the settings of rigid bodies.
        if moving != self._moving:
            self.touch()
        self._moving = moving

    def note_updates(self, updated: list[bpy.types.ID]) -> bool:
        """Take in all that Blender has evaluated again after an edit, and return whether any of it may move."""
        self._job = None
        if any(isinstance(data, bpy.types.Scene) and data.session_uid in self._moving for data in updated):
            selection, self._selection = self._selection, _selection()
            if selection != self._selection and len(updated) == 1:  # Selecting updates the scene too.
                return False
        is_touched = not self._are_all_watched or any(data.session_uid in self._moving for data in updated)
        if is_touched:
            self.touch()
        return is_touched

    def touch(self) -> None:
        """Doubt whatever moves."""
        self._touches += 1
        self._job = None

    def look_again(self) -> None:
        """Have the scene rehearsed again, where that costs the user nothing, in case an edit went unreported."""
        if self._rehearses_truly or bpy.app.background:
            self._answers = {question: answer._replace(state=None) for question, answer in self._answers.items()}

    def note_bake(self, span: Span, fingerprint: Fingerprint, state: object) -> None:
        """Let what a bake has played through stand as the answer, until the scene has been rehearsed again."""
        self._job = None
        self._rehearses_truly = False
        self._seconds_to_play = 0.0
        self._just_baked = span, fingerprint, state
        self._heeds_view.clear()
        for with_view in (False, True):
            self._answers[_Question(span, with_view)] = _Answer(fingerprint, None)

    def state(self, scene: bpy.types.Scene) -> object:
        """Return a value that changes with every edit that may change a bake."""
        motion = (self._touches, _unreported(scene)) if self._moving else None
        return scene.session_uid, self._content, timing(scene), motion

    def verdict(self, scene: bpy.types.Scene, record: bpy.types.PropertyGroup, with_range: bool) -> Verdict:
        """Judge a record of a bake. In a window this is quick enough for drawing, and a timer does the work.

        `with_range` is whether it must also be of the scene's present frame range.
        """
        provenance = provenance_of(record)
        if not self._content.still or not _has_same_timing(scene, record, provenance, with_range):
            return Verdict.CHANGED
        if record.inputs not in self._heeds_view:
            self._heeds_view[record.inputs] = heeds_view(scene, record)
        with_view = self._heeds_view[record.inputs]
        if provenance.still != self._content.still:
            has_old_checksums = provenance.is_migrated and self._moves_besides_camera
            has_moved_in_time = self._is_frame_bound or record.start != scene.frame_start
            if provenance.still and not has_old_checksums and not has_moved_in_time:
                return Verdict.CHANGED
        elif not (self._moving if with_view else self._moves_besides_camera):
            return Verdict.CURRENT if not with_view or provenance.view == self._content.view else Verdict.CHANGED
        self._seconds_to_play = max(self._seconds_to_play, provenance.seconds_to_play)
        verdict = Verdict.CHANGED
        for span in provenance.spans(record):
            found = self._answer(scene, _Question(span, with_view), Fingerprint(record.inputs, provenance.view))
            if found is None:
                verdict = Verdict.CHECKING
            elif found == _IN_DOUBT:
                verdict = Verdict.DOUBTFUL
            elif matches(scene, record, found, with_view):
                return Verdict.CURRENT
        return verdict

    def _answer(self, scene: bpy.types.Scene, question: _Question, baked: Fingerprint) -> Fingerprint | None:
        """Return the latest answer, and see to a new one if the scene has been edited since."""
        answer = self._answers.get(question)
        if answer and answer.state == self.state(scene):
            return answer.fingerprint
        if bpy.app.background:
            self._answers[question] = _Answer(self._played(scene, question), self.state(scene))
            return self._answers[question].fingerprint
        self._wanted.setdefault(question, set()).add(baked if question.with_view else baked._replace(view=""))
        for listener in listeners:
            listener()
        return answer.fingerprint if answer else None

    @property
    def is_busy(self) -> bool:
        return bool(self._wanted)

    def advance(self, scene: bpy.types.Scene) -> None:
        """Do one slice of the work toward the answers that are wanted."""
        edits.evaluate(scene)  # An edit that Blender has not yet reported ends the job.
        self._job = self._job or self._work(scene)
        try:
            next(self._job)
        except StopIteration:
            self._job = None

    def _work(self, scene: bpy.types.Scene) -> Generator[None, None, None]:
        question, baked = next(iter(self._wanted.items()))
        state = self.state(scene)
        try:
            with edits.by_throng(scene):
                timeline = Timeline(scene, first_frame=question.span.first_frame, with_view=question.with_view)
                world = question.span.applied_to(read_world(scene, timeline))
            objects = [data for data in timeline.unsteady if isinstance(data, bpy.types.Object)]
            rehearsed = _IN_DOUBT
            if not any(map(is_simulated, objects)):
                rehearsed = Fingerprint.of(scene, (yield from rehearse(world, timeline)))
            found = self._confirmed(scene, question, rehearsed, baked) if timeline.unsteady else rehearsed
        except ThrongError:  # The Problems panel has the cause.
            found = _UNREADABLE
        self._answers[question] = _Answer(found, state)
        del self._wanted[question]

    def _confirmed(
        self, scene: bpy.types.Scene, question: _Question, rehearsed: Fingerprint, baked: set[Fingerprint]
    ) -> Fingerprint:
        """Return the answer, given a rehearsal's. One that differs from every bake may be the rehearsal's own fault."""
        self._rehearses_truly |= rehearsed in baked
        if self._rehearses_truly and rehearsed != _IN_DOUBT:
            return rehearsed
        if self._just_baked:
            span, fingerprint, state = self._just_baked
            if (span, state) == (question.span, self.state(scene)):
                return fingerprint
        if self._seconds_to_play > _QUICK_PLAY:
            return _IN_DOUBT
        played = self._played(scene, question)
        self._rehearses_truly = played == rehearsed
        return played

    def settle_doubts(self, scene: bpy.types.Scene) -> None:
        """Play the scene itself wherever nothing else could tell, however long that takes."""
        for question, answer in self._answers.items():
            if answer.fingerprint == _IN_DOUBT:
                self._answers[question] = _Answer(self._played(scene, question), self.state(scene))

    def _played(self, scene: bpy.types.Scene, question: _Question) -> Fingerprint:
        began = time.monotonic()
        try:
            return fingerprint_of(scene, *question)
        except ThrongError:  # The Problems panel has the cause.
            return _UNREADABLE
        finally:
            self._seconds_to_play = max(self._seconds_to_play, time.monotonic() - began)


def _has_same_timing(
    scene: bpy.types.Scene, record: bpy.types.PropertyGroup, provenance: Provenance, with_range: bool
) -> bool:
    if not provenance.timing:
        frames = (scene.frame_end - scene.frame_start + 1) * record.rate
        is_same_range = record.start == scene.frame_start and abs(frames - record.frames) < 1
        return has_same_rate(scene, record) and (is_same_range or not with_range)
    if with_range:
        return provenance.timing == timing(scene)
    return without_range(provenance.timing) == without_range(timing(scene))


def _selection() -> object:
    objects = bpy.context.view_layer.objects
    return objects.active and objects.active.session_uid, {obj.session_uid for obj in objects.selected}


def _unreported(scene: bpy.types.Scene) -> object:
    """Return the settings whose change the dependency graph reports only as it reports a change of selection."""
    render = scene.render
    picture = (render.resolution_x, render.resolution_y, render.pixel_aspect_x, render.pixel_aspect_y)
    cuts = [(marker.frame, marker.camera.session_uid) for marker in scene.timeline_markers if marker.camera]
    return render.frame_map_old, render.frame_map_new, picture, cuts


_reviews: dict[int, Review] = {}


def review_of(scene: bpy.types.Scene) -> Review:
    if scene.session_uid not in _reviews:
        _reviews[scene.session_uid] = Review()
    return _reviews[scene.session_uid]


def touch_all(but: bpy.types.Scene | None = None) -> None:
    """Doubt what moves in every scene. Blender reports edits only for the scenes that it is showing."""
    for uid, review in _reviews.items():
        if but is None or uid != but.session_uid:
            review.touch()


def forget_all() -> None:
    _reviews.clear()
