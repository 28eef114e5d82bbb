"""A question's texts with this draw's numbers, context and notation put in."""

from fitsheet import markup
from fitsheet.bank.load import DeclarationError
from fitsheet.bank.text import Markup, Shown, TextError, fill, finish, is_fixed, usage
from fitsheet.errors import suggestion
from fitsheet.exact.rounding import decimals, ends_within, places_for, rounded
from fitsheet.paper import Block, Rich
from fitsheet.work.bands import WORKING_PLACES, answer_places
from fitsheet.work.values import Working

# A step of the working that ends within this many places is printed whole.
EXACT_PLACES = 6


class _Words:
    """`c.x.name` in a text: only the fields that are words, with a message for any other."""

    def __init__(self, **words: object) -> None:
        self._words = words

    def __getattr__(self, name: str) -> object:
        if name not in self._words:
            raise TextError(f'"{name}" is not in a context. {suggestion(name, self._words)}')
        return self._words[name]

    def __str__(self) -> str:
        raise TextError(f"name one of these after the dot: {', '.join(self._words)}.")


class Wording:
    def __init__(self, working: Working) -> None:
        self.working = working
        blueprint = working.blueprint
        self._recipe = blueprint.recipes[working.drawn.case]
        self._asked = {target.name for stage in blueprint.stages for target in stage.targets}
        self._phrases: dict[str, Markup] = {}
        self._context = _Words()
        if context := working.context:
            x, y = (
                _Words(
                    name=v.name,
                    unit=v.unit,
                    one=v.one or v.unit,
                    label=f"{v.name[:1].upper()}{v.name[1:]}{f' ({v.unit})' if v.unit else ''}",
                )
                for v in (context.x, context.y)
            )
            self._context = _Words(
                intro=context.intro,
                case=context.case,
                cases=context.cases,
                zero=context.zero,
                x=x,
                y=y,
            )

    def places(self, name: str) -> int:
        """How many decimal places a value is printed to, the same wherever it appears."""
        working, blueprint = self.working, self.working.blueprint
        value = working.known.get(name, working.behind.known.get(name))
        declared = blueprint.places(name)
        if value is None:
            return declared
        is_drawn = name in working.drawn.data
        if isinstance(value, tuple):
            return max(decimals(number) or 0 for number in value) if is_drawn else declared
        if is_drawn and (own := decimals(value)) is not None:
            return own
        if name in self._asked and not blueprint.is_solution:
            return answer_places(value, declared)
        if ends_within(value, EXACT_PLACES):
            return EXACT_PLACES
        places = min(places_for(value, max(declared, WORKING_PLACES), 4), 60)
        # An R² of 0.999994 must not look like a perfect fit.
        while places < 15 and abs(rounded(value, places)) == 1:
            places += 1
        return places

    def rich(self, text: str, key: str) -> Rich:
        blueprint = self.working.blueprint
        if text in blueprint.fixed_texts:
            return blueprint.fixed_texts[text]
        quantities, filled = blueprint.quantities, str(self._fill(text, key, 0))
        done = finish(filled, lambda name: quantities.symbol(quantities.known(name, key)))
        if is_fixed(text):
            blueprint.fixed_texts[text] = done
        return done

    def plain(self, text: str, key: str) -> str:
        """For places that cannot show markup, such as the label of an axis."""
        runs = markup.spans(self.rich(text, key))
        return "".join(content for kind, content in runs if kind in ("text", "maths"))

    def blocks(self, text: str, key: str) -> tuple[Block, ...]:
        return markup.blocks(self.rich(text, key)) if text else ()

    def _fill(self, text: str, key: str, depth: int) -> Markup:
        if is_fixed(text):
            return Markup(text)
        try:
            used = usage(text)
            scope: dict[str, object] = {"c": self._context}
            for name in used.names:
                scope[name] = Shown(self.working.value(name, key), self.places(name))
            scope["say"] = _Phrases(self, key, depth)
            return fill(text, scope)
        except TextError as error:
            raise DeclarationError(key, str(error)) from None

    def phrase(self, name: str, key: str, depth: int) -> Markup:
        if name not in self._phrases:
            blueprint = self.working.blueprint
            source = blueprint.phrase(name, self._recipe, self.working.context)
            if source is None:
                known = {*self._recipe.words, *blueprint.bank.phrase}
                raise TextError(f'there is no phrase "{name}". {suggestion(name, known)}')
            if depth > 4:
                raise TextError(f'the phrase "{name}" is nested too deeply.')
            self._phrases[name] = Markup(self._fill(source, key, depth + 1).strip())
        return self._phrases[name]


class _Phrases:
    """`say.name` in a text. A phrase is filled only if its branch is reached."""

    def __init__(self, wording: Wording, key: str, depth: int) -> None:
        self._wording, self._key, self._depth = wording, key, depth

    def __getattr__(self, name: str) -> Markup:
        return self._wording.phrase(name, self._key, self._depth)
