"""Steps that are not claims: definitions, hypotheses, premises, and what could not be read."""

from derivations.argument import Assume, Cue, Reading, Relation, Step
from derivations.checker import forms
from derivations.checker.expansion import Expansion
from derivations.checker.forms import is_name, isolated, named_by, owner_of
from derivations.checker.state import NO_CHAIN, Chain, State
from derivations.checker.world import Premise
from derivations.diagnostics.diagnostic import Diagnostic
from derivations.terms.builders import build_sum
from derivations.terms.operators import Operator
from derivations.terms.symbols import Symbol, SymbolName
from derivations.terms.term import Term
from derivations.terms.traversal import is_comparable

#: For how many sentences a special case holds, by its cue.
_SENTENCES = {Cue.CASE: 2, Cue.ASSUMES: 6, Cue.DEFINES: 6}
_PREMISES_KEPT = 30


def unread(state: State, step: Step) -> Diagnostic:
    subject = step.subject
    if not step.continues:
        state.chain = Chain(subject, defines=is_name(subject)) if subject else NO_CHAIN
    if not step.continues and subject and (owner := owner_of(named_by(subject))):
        if step.cue is not Cue.CONCLUDES and owner not in state.local:
            state.world.forget(owner)
        if owner not in state.world.definitions:
            why = f"{step.place.line_label} defines {owner.latex} by an unread formula"
            state.knowledge.obscure[owner] = why
    if step.mark == "given" or step.relation is Relation.DEFINES:
        return state.plain(step, "given", "a definition or premise")
    return state.plain(step, "unchecked", step.unread)


def stipulated(state: State, step: Step, lhs: Term, rhs: Term) -> Diagnostic | None:
    """A step that defines or assumes, by its sign or because it names something new."""
    name, value = isolated(lhs, rhs)
    relation, world = step.relation, state.world
    is_reversed = relation is Relation.DEFINES and is_name(rhs) and not is_name(name)
    if relation is Relation.NAMES or is_reversed:
        return define(state, step, rhs, lhs)
    if relation in (Relation.DEFINES, Relation.REQUIRES) or step.mark == "given":
        return adopt(state, step, lhs, rhs)
    if step.cue is Cue.CLAIM:
        return None
    if (not step.continues or name.operator in (Operator.CALL, Operator.GRADIENT)) and _is_new(
        state, name
    ):
        if owner_of(name) not in world.reach(value) and not _may_solve(state, name):
            is_scaled = relation is Relation.PROPORTIONAL
            return define(
                state,
                step,
                lhs,
                Symbol(SymbolName(r"\mathrm{const}", "const")) * rhs if is_scaled else rhs,
            )
    may_name = rhs.operator is Operator.CALL or (step.cue is Cue.DEFINES and is_name(rhs))
    if may_name and _is_new(state, rhs) and not forms.has_derivative(lhs):
        if owner_of(rhs) not in world.reach(lhs):
            return define(state, step, rhs, lhs)
    return None


def _is_new(state: State, name: Term) -> bool:
    """A name without a definition, or the derivative of a function without one."""
    if is_name(name):
        is_entry = name.operator is Operator.ENTRY and name.args[0].operator is Operator.SYMBOL
        is_one_entry = is_entry and any(
            position.operator is not Operator.INDEX for position in name.args[1:]
        )
        return not (state.world.is_defined(name) or is_one_entry)
    if forms.first_derivative(name) is None or name in state.world.replacements:
        return False
    written = (expansion := Expansion(state.world, 0))(name)
    return (
        written.args[0] if written.operator in (Operator.MEMBER, Operator.AT) else written
    ) in expansion.unknown


def _may_solve(state: State, name: Term) -> bool:
    """Whether a premise in force has this name, or one that differs only by a hat or a star."""
    if (owner := owner_of(name)) is None or name.operator is Operator.CALL:
        return False
    for premise in state.world.premises[-8:]:
        guess = None if premise.stated else premise.unknown
        unknowns = {guess} if guess else forms.symbols_of(Expansion(state.world)(premise.gap))
        if forms.stem(owner) in map(forms.stem, unknowns):
            return True
    return False


def define(state: State, step: Step, lhs: Term, rhs: Term) -> Diagnostic:
    name, value = isolated(lhs, rhs)
    state.chain.defines |= not step.continues
    if not is_comparable(lhs, rhs):
        if owner := owner_of(name):
            state.world.forget(owner)
            why = f"the shapes in the definition on {step.place.line_label} do not fit"
            state.knowledge.obscure[owner] = why
        message = "the shapes in this definition do not fit, as they were inferred"
        return state.plain(step, "unchecked", message)
    if forms.first_derivative(name) and value.is_zero:
        return adopt(state, step, lhs, rhs)
    if _is_constraint(step, name, value):
        return _constrain(state, step, lhs, rhs)
    name, value = _solved_for_noise(state, name, value)
    if forms.has_derivative(name):
        _note_undefined_function(state, name)
    state.world.define(name, value, step.place)
    if owner := owner_of(name):
        state.local.add(owner)
        state.knowledge.clarify(owner)
        state.cases.pop(owner, None)
        state.blame.recover(name)
        if name.operator is not Operator.CALL and owner in state.world.definitions:
            _limit_special_case(state, step, owner, value)
    if state.chain.defines and step.continues and is_vague(state, state.chain.head):
        state.world.define(*isolated(state.chain.head, rhs), step.place)
    return state.plain(step, "given", "a definition")


def _is_constraint(step: Step, name: Term, value: Term) -> bool:
    """g(x) = 0 says something of x, unless the text calls it a definition."""
    if (
        name.operator is not Operator.CALL
        or step.relation is Relation.DEFINES
        or step.cue is Cue.CLAIM
    ):
        return False
    is_called_one = step.cue is Cue.DEFINES and not value.is_zero
    return bool(forms.symbols_of(*name.args[1:])) and forms.is_constant(value) and not is_called_one


def _constrain(state: State, step: Step, lhs: Term, rhs: Term) -> Diagnostic:
    """Unless a known function is plainly required to vanish, it may also be a constant now."""
    state.chain.defines, call = False, named_by(lhs)
    if state.world.is_defined(call) and step.cue is Cue.ASSUMES and rhs.is_zero:
        return _assume(state, step, lhs, rhs)
    state.world.forget(call.args[0])
    state.knowledge.constrained.add(call.args[0])
    return state.plain(step, "given", "a constraint")


def _solved_for_noise(state: State, name: Term, value: Term) -> tuple[Term, Term]:
    """In a model the data are free, and the noise is what is left."""
    terms = (
        value.args if value.operator is Operator.ADD and name.operator is not Operator.CALL else ()
    )
    noise = [t for t in terms if forms.is_noise(t, state.argument.random)]
    noise = [t for t in noise if not state.world.is_defined(t)]
    if len(noise) != 1:
        return name, value
    return noise[0], name - build_sum(t for t in terms if t is not noise[0])


def _note_undefined_function(state: State, derivative: Term) -> None:
    """After ∂L/∂w = ..., the bare letter L is no independent symbol."""
    if is_name(operand := derivative.args[0]) and operand.operator is not Operator.CALL:
        functions = forms.symbols_of(operand) - forms.variables_of(derivative)
        for function in functions - state.world.definitions.keys():
            why = f"{function.latex} is a function that is not defined"
            state.knowledge.obscure[function] = why


def _limit_special_case(state: State, step: Step, owner: Term, value: Term) -> None:
    """A value such as t = 0 is in force for a few sentences only."""
    is_short, definitions = state.argument.is_short, state.world.definitions
    is_value = (forms.is_constant(value) or value.operator is Operator.SYMBOL) and (
        step.inline or not is_short
    )
    is_case = is_value or (step.cue is Cue.CASE and step.inline)
    if not is_case or step.relation is not Relation.EQUALS or step.mark:
        return
    is_lasting = step.cue is Cue.DEFINES and is_short
    sentences = _SENTENCES.get(step.cue, 1) * (20 if is_lasting else 1)
    if value.is_zero and not is_short:  # Zero would make too much true.
        sentences = min(sentences, _SENTENCES[Cue.CASE])
    state.cases[owner] = sentences
    definitions[owner] = definitions[owner]._replace(is_case=not is_lasting)


def is_vague(state: State, term: Term) -> bool:
    (expansion := Expansion(state.world))(term)
    return bool(expansion.unknown) or not state.world.is_defined(named_by(term))


def adopt(state: State, step: Step, lhs: Term, rhs: Term) -> Diagnostic:
    """Take an equation as given: as a definition, a property or a premise."""
    (name, value), head, world = isolated(lhs, rhs), state.chain.head, state.world
    vanishing = head if rhs.is_zero else rhs if lhs.is_zero else None
    if vanishing and forms.first_derivative(named_by(vanishing)):
        state.stationary.note(vanishing, step.place, restated=True)
        if not _is_new(state, named_by(vanishing)):
            state.stationary.set_to_zero(step.place, only_last=True)
            return state.plain(step, "given", "a derivative is set to zero")
    if step.continues and state.chain.defines and head.operator is Operator.CALL:
        # Only this side shows how the function depends on its arguments.
        if not set(head.args[1:]) <= world.reach(lhs) & rhs.free_symbols:
            return define(state, step, head, rhs)
    if hypothesis := forms.as_hypothesis(lhs, rhs):
        state.knowledge.learn(Assume(hypothesis, step.place))
        return state.plain(step, "given", "a hypothesis")
    if (owner := owner_of(name)) is None:
        return _assume(state, step, lhs, rhs)
    if owner in value.free_symbols and step.cue is not Cue.ASSUMES:
        return state.plain(step, "given", "an update")
    is_known = (
        world.is_defined(name) and value.free_symbols and value.free_symbols <= world.reach(name)
    )
    is_condition = step.cue is Cue.ASSUMES and is_known
    if step.continues or is_condition or world.is_circular(owner, value):
        return _assume(state, step, lhs, rhs)
    return define(state, step, lhs, rhs)


def _assume(state: State, step: Step, lhs: Term, rhs: Term) -> Diagnostic:
    # An identity is no premise: any value would pass for its solution.
    is_untried = step.relation is not Relation.EQUALS or step.mark == "given"
    if is_comparable(lhs, rhs) and not (is_untried and state.bench.attempt(Reading(lhs, rhs))):
        premise = Premise(lhs, rhs, step.place)
        state.world.premises = [*state.world.premises[-_PREMISES_KEPT:], premise]
        if step.cue is Cue.CASE:
            state.cases[premise] = _SENTENCES[Cue.CASE]
    return state.plain(step, "given", "a premise")
