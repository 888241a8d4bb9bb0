"""Keeping a verdict on each bake of a scene while the user edits it, without making an edit wait.

Once an edit has reached something that moves, the scene is rehearsed in slices, and meanwhile the last verdict
stands. Where a rehearsal can't be trusted, the scene itself is played, if that is quick or the user asks for it.
"""

import enum
import time
from collections.abc import Callable, Generator
from typing import NamedTuple

import bpy

from ...engine.errors import ThrongError
from .. import edits
from ..motion import is_simulated
from ..scene import Content, timing, without_range
from ..timeline import Timeline
from .changes import Changes
from .judging import fingerprint_of, has_same_rate, heeds_view, matches, read_over
from .migration import has_same_still_scene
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
        self._changes = Changes()
        self._heeds_view: dict[str, bool] = {}  # By a bake's inputs.
        self._answers: dict[_Question, _Answer] = {}
        self._wanted: dict[_Question, set[Fingerprint]] = {}  # Each with those of the bakes that wait for it.
        self._job: Generator[None, None, None] | None = None
        self._rehearses_truly = False  # Whether a rehearsal has been seen to give what playing the scene itself does.
        self._seconds_to_play = 0.0  # The longest that playing the scene itself is known to take.
        self._just_baked: tuple[Span, Fingerprint, object] | None = None  # With the `state` when it began.

    def note_reading(self, content: Content, timeline: Timeline | None = None) -> None:
        self._job = None
        self._heeds_view.clear()
        self._changes.note_reading(content, timeline)

    def note_updates(self, updated: list[bpy.types.ID]) -> bool:
        self._job = None
        return self._changes.note_updates(updated)

    def touch(self) -> None:
        self._job = None
        self._changes.touch()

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
        return self._changes.state(scene)

    def verdict(self, scene: bpy.types.Scene, record: bpy.types.PropertyGroup, with_range: bool) -> Verdict:
        """Judge a record of a bake. In a window this is quick enough for drawing, and a timer does the work.

        `with_range` is whether it must also be of the scene's present frame range.
        """
        provenance = provenance_of(record)
        if not self._changes.content.still or not _has_same_timing(scene, record, provenance, with_range):
            return Verdict.CHANGED
        if record.inputs not in self._heeds_view:
            self._heeds_view[record.inputs] = heeds_view(scene, record)
        with_view = self._heeds_view[record.inputs]
        return self._by_still_scene(scene, record, with_view) or self._by_playing(scene, record, with_view)

    def _by_still_scene(
        self, scene: bpy.types.Scene, record: bpy.types.PropertyGroup, with_view: bool
    ) -> Verdict | None:
        """Return the verdict, if what stands still is enough to tell."""
        provenance, changes = provenance_of(record), self._changes
        if has_same_still_scene(scene, provenance, changes.content, with_view):
            return Verdict.CURRENT
        if provenance.still != changes.content.still:
            has_old_checksums = provenance.is_migrated and changes.moves_besides_camera
            has_moved_in_time = changes.is_frame_bound or record.start != scene.frame_start
            return None if has_old_checksums or has_moved_in_time or not provenance.still else Verdict.CHANGED
        if changes.moves_besides_camera or (with_view and changes.moving):
            return None
        return Verdict.CHANGED if with_view and provenance.view != changes.content.view else Verdict.CURRENT

    def _by_playing(self, scene: bpy.types.Scene, record: bpy.types.PropertyGroup, with_view: bool) -> Verdict:
        provenance = provenance_of(record)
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
                world, timeline = read_over(scene, *question)
            if timeline.held_by_edit_mode():  # Leaving that mode is an edit, after which it is asked again.
                self._answers[question] = self._answers.get(question, _Answer(_IN_DOUBT, None))._replace(state=state)
                del self._wanted[question]
                return
            rehearsed = _IN_DOUBT
            if not any(map(is_simulated, timeline.unsteady_objects)):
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
    if not has_same_rate(scene, record):
        return False
    if not provenance.timing:
        frames = (scene.frame_end - scene.frame_start + 1) * record.rate
        return not with_range or (record.start == scene.frame_start and abs(frames - record.frames) < 1)
    if with_range:
        return provenance.timing == timing(scene)
    return without_range(provenance.timing) == without_range(timing(scene))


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
