"""The cascade, as a function: an actor's `Style` follows from its own facts and its parent's `Context` alone.

So actors that are alike share one result, and a change stops spreading at the first actor whose context it leaves
as it was. Nothing here touches an actor.
"""

from __future__ import annotations

from collections.abc import Collection, Iterable, Mapping, Sequence
from contextlib import suppress
from functools import cache, lru_cache
from graphlib import CycleError, TopologicalSorter
from operator import attrgetter
from typing import TYPE_CHECKING, Any, NamedTuple

from renderlist import InvalidValueError
from renderlist.base.checks import suggestion

from ...core.signals import report
from ...text.fonts import TABULAR, dependent_caches
from . import values
from .basics import Share, color, offset
from .defaults import PACKAGE, default_sheets, package_sheet, sheets_of
from .errors import StyleError, located
from .matching import Steps, index_rules
from .rules import Declaration, Rule, RuleSet
from .selectors import Place, type_names
from .tokens import Tokens, substituted
from .values import INHERIT, PASSED_ON, SIDES, Corners, Ease, Relative, Values

if TYPE_CHECKING:
    from .media import Query

_REMEMBERED = 4096
_UNFINISHED = frozenset((Relative, Share, Corners))
_NO_SHARES: Values = {}
_is_important = attrgetter("is_important")


class Variables:
    """The variables in force at an actor. They are compared by identity."""

    __slots__ = ("sources", "tokens")

    def __init__(self, tokens: Mapping[str, Tokens], sources: Mapping[str, Declaration]) -> None:
        self.tokens, self.sources = tokens, sources

    def culprit(self, declaration: Declaration) -> Declaration | None:
        """What the user wrote that is nearest to a declaration: itself, or a variable that it draws on."""
        trail = [declaration]
        for each in trail:
            if not each.file.startswith(PACKAGE):
                return each
            found = (self.sources.get(name) for name, _ in each.uses)
            trail += (source for source in found if source is not None and source not in trail)
        return None


_NO_VARIABLES = Variables({}, {})


class Context(NamedTuple):
    """All that an actor's children need to know of their ancestors."""

    #: The next steps of the selectors whose first steps have matched: for any descendant, and for a child only.
    descendants: frozenset[Steps] = frozenset()
    children: frozenset[Steps] = frozenset()
    inherited: tuple[tuple[str, Any], ...] = ()
    variables: Variables = _NO_VARIABLES
    #: Those of the states "disabled" and "rtl" that hold.
    states: frozenset[str] = frozenset()
    is_dark: bool = False
    #: The size of the stage's font.
    rem: float | None = None


class Style:
    """It never changes, and is compared by identity."""

    __slots__ = ("context", "eases", "shares", "values")

    def __init__(
        self, values: Values, eases: Mapping[str, Ease], context: Context, shares: Values = _NO_SHARES
    ) -> None:
        self.values, self.eases, self.context = values, eases, context
        #: The values with a percentage in them, which take the place of those in `values` after layout.
        self.shares = shares


@lru_cache(16)
def cascade_of(sheets: tuple[RuleSet, ...], unmet: frozenset[Query] = frozenset()) -> Cascade:
    return Cascade(sheets, unmet)


dependent_caches.append(cascade_of.cache_clear)  # a line's height depends on its font


class Cascade:
    """What is `!important` wins; then a user's sheet over the default ones; then the more specific; then the later."""

    def __init__(self, sheets: Sequence[RuleSet], unmet: frozenset[Query] = frozenset()) -> None:
        """`unmet` holds the sheets' media queries that are false."""
        self.sheets, self.unmet = tuple(sheets), unmet
        self.queries = [query for sheet in sheets for query in sheet.queries]
        common = [rule for sheet in default_sheets() for rule in sheet.rules]
        given = [rule for sheet in sheets for rule in sheet.without(unmet)]
        asked = _facts_of(given)
        #: The facts that some selector asks about. The others make no difference to a style.
        self.relevant = _facts_of(common) | asked | {":disabled", ":rtl", ":dark"}
        #: Those of them that are places among siblings, as states.
        self.places = [(fact[1:], place) for fact in asked if fact[0] == ":" and (place := Place.of(fact))]
        #: The types that the user's rules name.
        self.types = {fact for fact in asked if fact[0] not in ".#:"}
        #: Whether a style has been worked out from a font's metrics.
        self.has_measured = False
        self._first_steps = [index_rules(rules, origin) for origin, rules in enumerate((common, given)) if rules]
        self._reported: set[tuple[str, int | None]] = set()
        self.style = lru_cache(_REMEMBERED)(self._style)
        #: The same as `look_up`, for actors that are alike.
        self.shared = lru_cache(_REMEMBERED)(self.look_up)
        self._variables = lru_cache(_REMEMBERED)(self._define)
        self._values = lru_cache(_REMEMBERED)(self._read)

    def look_up(
        self,
        parent: Style,
        kind: type,
        states: frozenset[str],
        classes: frozenset[str],
        id: str | None,
        own: tuple[tuple[str, Any], ...],
    ) -> Style:
        """The style of an actor, from that of its parent and all that selectors can ask about it."""
        facts = {*type_names(kind), *(":" + state for state in states), *("." + name for name in classes)}
        if "disabled" not in states:
            facts |= {":enabled"}
        if id is not None:
            facts.add("#" + id)
        above = parent.context
        for name in sheets_of(kind):
            asked, steps = _scope(name, above.is_dark)
            self.relevant |= asked
            above = above._replace(descendants=above.descendants | steps)
        return self.style(above, self.relevant.intersection(facts), own)

    def check(self, known: Collection[str]) -> None:
        """Raise for the mistakes that show only beside the other sheets and the program's classes."""
        for sheet in self.sheets:
            for rule in sheet.rules:
                for fact in rule.selector.facts():
                    if fact[0] not in ".#:" and fact not in known:
                        hint = "; the stage is :root" if fact in ("html", "body") else suggestion(fact, sorted(known))
                        raise StyleError(sheet.file, rule.selector.line, f"no class of actor is named {fact!r}{hint}")
        blocks = dict.fromkeys(rule.block for sheet in (*default_sheets(), *self.sheets) for rule in sheet.rules)
        everything = [each for block in blocks for each in block.declarations]
        defined = {each.name for each in everything if each.is_variable}
        for each in everything:
            for name, has_fallback in each.uses:
                if name not in defined and not has_fallback:
                    cause = f"{each.name}: the variable {name} is not defined{suggestion(name, sorted(defined))}"
                    raise StyleError(each.file, each.line, cause)
        roots = [
            self._match(Context(), frozenset(("stage", "actor", ":root", theme)))[0] for theme in (":light", ":dark")
        ]
        scoped = {each.name for each in set(everything).difference(*roots) if _NO_VARIABLES.culprit(each)}
        for declarations in roots:
            root = _resolve(_NO_VARIABLES, [each for each in declarations if each.is_variable])
            for each in everything:
                settled = all(name in root.tokens and name not in scoped for name, _ in each.uses)
                if each.uses and settled and not each.is_variable and root.culprit(each):
                    _read(each, root)

    def _match(
        self, above: Context, facts: frozenset[str]
    ) -> tuple[list[Declaration], frozenset[Steps], frozenset[Steps]]:
        reached = [
            branch
            for steps in (*self._first_steps, *above.descendants, *above.children)
            for branch in steps.matching(facts)
        ]
        matched = [ranked for branch in reached for ranked in branch.ends]
        children = frozenset(branch.children for branch in reached if branch.children)
        descendants = above.descendants.union(branch.descendants for branch in reached if branch.descendants)
        # The selectors of one rule share its declarations, which count once, at the strongest.
        blocks = dict.fromkeys(block for _, block in sorted(matched, reverse=True))
        declarations = [each for block in reversed(blocks) for each in block.declarations]
        if self.sheets:
            declarations.sort(key=_is_important)
        return declarations, descendants, children

    def _style(self, above: Context, facts: frozenset[str], own: tuple[tuple[str, Any], ...]) -> Style:
        """`own` holds the inherited properties that were set on the actor itself."""
        declarations, descendants, children = self._match(above, facts)
        variables = above.variables
        if definitions := tuple(each for each in declarations if each.is_variable):
            variables = self._variables(variables, definitions)
        inherited = dict(above.inherited)
        result = dict(inherited)
        for each in declarations:
            if not each.is_variable:
                result |= self._values(each, variables) if each.values is None else each.values
        for name in PASSED_ON:
            if name in result and result[name] is INHERIT:
                del result[name]
        if "line_spacing" in result and result["line_spacing"] is None:  # a line-height has taken its place
            del result["line_spacing"]
        result, is_dark = inherited | result, above.is_dark or ":dark" in facts
        if "background_gradient" in result and result["background_gradient"] is None:
            del result["background_gradient"]
        if "tabular-nums" in result and "font_family" in result:
            result["font_family"] = result["font_family"].removesuffix(TABULAR) + TABULAR * result["tabular-nums"]
        shares = _NO_SHARES
        if _UNFINISHED.isdisjoint(map(type, result.values())) and "line-height" not in result:
            _join_sides(result, ":rtl" in facts)
        else:
            shares = self._finish(result, dict(own), above._replace(is_dark=is_dark), ":rtl" in facts, declarations)
        passed = result | dict(own)
        context = Context(
            descendants,
            children,
            tuple([(name, passed[name]) for name in PASSED_ON if name in passed]),
            variables,
            frozenset([state for state in ("disabled", "rtl") if ":" + state in facts]),
            is_dark,
            passed.get("font_size") if above.rem is None else above.rem,
        )
        return Style(result, result.pop("transition", {}), context, shares)

    def _finish(
        self, result: Values, own: Values, above: Context, mirrored: bool, declarations: list[Declaration]
    ) -> Values:
        """Work out the relative values, and return those that have to wait for layout."""
        from . import computing

        inherited = dict(above.inherited)
        for name, error in computing.compute(result, inherited, own, above.rem, above.is_dark):
            blamed = next((each for each in reversed(declarations) if each.name == name), declarations[-1])
            self._report(StyleError(blamed.file, blamed.line, f"{name}: {error}"))
        if "line_spacing" not in result and result.get("line-height") is not None:
            result["line_spacing"], self.has_measured = computing.line_spacing(result | own), True
        _join_sides(result, mirrored)
        return computing.take_shares(result)

    def _define(self, above: Variables, definitions: tuple[Declaration, ...]) -> Variables:
        try:
            return _resolve(above, definitions)
        except StyleError as error:
            self._report(error)
            return above

    def _read(self, declaration: Declaration, variables: Variables) -> Values:
        try:
            return _read(declaration, variables)
        except StyleError as error:
            self._report(error)
            return {}

    def _report(self, error: StyleError) -> None:
        if (place := (error.file, error.line)) not in self._reported:
            self._reported.add(place)
            report(error)


def _facts_of(rules: Iterable[Rule]) -> frozenset[str]:
    return frozenset(fact for rule in rules for fact in rule.selector.facts())


@cache
def _scope(name: str, is_dark: bool) -> tuple[frozenset[str], frozenset[Steps]]:
    """The facts that a widget's own sheet asks about, and the steps that can match from that widget down."""
    rules = package_sheet(name).rules
    first = index_rules(rules, 0, name)
    themed = first.matching(frozenset((":dark" if is_dark else ":light",)))
    return _facts_of(rules), frozenset((first, *(branch.descendants for branch in themed if branch.descendants)))


def _read(declaration: Declaration, variables: Variables) -> Values:
    blamed = variables.culprit(declaration) or declaration
    with located(blamed.file, blamed.line, blamed.name):
        return values.read(declaration.name, substituted(declaration.tokens, variables.tokens))


def _resolve(above: Variables, definitions: Iterable[Declaration]) -> Variables:
    latest, result = {each.name: each for each in definitions}, dict(above.tokens)
    needs = {name: [used for used, _ in each.uses if used in latest] for name, each in latest.items()}
    variables = Variables(result, {**above.sources, **latest})
    try:
        order = list(TopologicalSorter(needs).static_order())
    except CycleError as error:
        ring = [latest[name] for name in error.args[1]]
        first = next((each for each in ring if variables.culprit(each) is each), ring[0])
        raise StyleError(first.file, first.line, f"the variable {first.name} depends on itself") from None
    for each in map(latest.__getitem__, order):
        blamed = variables.culprit(each) or each
        with located(blamed.file, blamed.line, blamed.name):
            result[each.name] = substituted(each.tokens, result)
    return variables


def _join_sides(result: Values, mirrored: bool) -> None:
    for name in ("margin", "padding"):
        top, right, bottom, left = (result.pop(f"{name}-{side}", 0.0) for side in SIDES)
        if top or right or bottom or left:
            result[name] = (top, left, bottom, right) if mirrored else (top, right, bottom, left)
    if mirrored and "translation_x" in result:
        result["translation_x"] = -result["translation_x"]
    if mirrored and isinstance(radii := result.get("corner_radius"), tuple):
        result["corner_radius"] = radii[1], radii[0], radii[3], radii[2]


def value_of(name: str, context: Context) -> Any:
    """A variable as a colour or a number if it is one, and otherwise as text."""
    variables = context.variables
    if name not in variables.tokens:
        raise InvalidValueError(f"the variable {name} is not defined{suggestion(name, variables.tokens)}")
    tokens = variables.tokens[name]
    for reader in (offset, color):
        with suppress(InvalidValueError):
            return reader(tokens)
    from . import computing, relative

    basis = computing.basis_of(dict(context.inherited), context.rem, context.is_dark)
    for reader in (offset, color):
        with suppress(InvalidValueError):
            return reader(relative.worked_out(name, tokens, basis))
    return "".join(token.serialize() for token in tokens).strip()
