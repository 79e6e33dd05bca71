"""Storm's side of `storm.py`. Each job prints one line of JSON."""

import json
import sys
from typing import Any

import stormpy
from stormpy import environments

# Above this many states, exact arithmetic gives way to iteration with sound bounds.
SMALL = 200


def ask(model: Any, formula: str, environment: Any) -> float:
    question = stormpy.parse_properties(formula)[0]
    result = stormpy.model_checking(
        model, question, only_initial_states=True, environment=environment
    )
    return float(result.get_value(model.initial_states[0]))


def exported(path: str, limit: int) -> dict[str, float]:
    model, environment = stormpy.build_model_from_drn(path), environments.sound()
    environment.solver().set_linear_equation_solver_type(environments.EquationSolverType.NATIVE)
    environment.solver().native().precision = stormpy.Rational(1e-10)
    if model.nr_states <= SMALL:
        model = stormpy.build_model_from_drn[stormpy.Rational](path)
        environment = environments.exact()
    formulas = {"won": 'P=? [F "won"]', "lost": 'P=? [F "lost"]', "mean_steps": 'R=? [F "won"]'}
    if limit:
        # The first transition is the deal.
        formulas["within_limit"] = f'P=? [F<={limit + 1} "won"]'
    return {field: ask(model, formula, environment) for field, formula in formulas.items()}


def from_prism(path: str) -> dict[str, float]:
    """With Storm's plain settings, which prove no bounds and are faster than its sound ones."""
    program, formula = stormpy.parse_prism_program(path), 'P=? [F "won"]'
    model = stormpy.build_model(program, stormpy.parse_properties(formula, program))
    return {"won": ask(model, formula, environments.Environment()), "states": model.nr_states}


match sys.argv[1:]:
    case ["drn", path, limit]:
        print(json.dumps(exported(path, int(limit))))
    case ["prism", path]:
        print(json.dumps(from_prism(path)))
    case _:
        print("{}")
