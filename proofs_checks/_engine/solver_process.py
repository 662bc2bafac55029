"""The program that a solver runs in: one JSON request a line in, one JSON answer a line out.

It is run by path and imports nothing from this package, so that it starts quickly. Solvers overrun
their own time limits, so a watchdog that needs no interpreter lock ends the process instead.
"""

import faulthandler
import json
import os
import signal
import sys
from typing import Any

GRACE_SECONDS = 0.25


def ask_z3(script: str, names: list[str], seconds: float) -> dict[str, Any]:
    import z3

    context = z3.Context()  # a fresh one, so that an answer does not depend on earlier questions
    goal = z3.Goal(ctx=context)
    goal.add(z3.parse_smt2_string(script, ctx=context))
    # The nonlinear solver is complete, but slow on the many cases of a linear argmax.
    is_linear = z3.Probe("is-qflra", context)(z3.Tactic("simplify", context)(goal)[0])
    is_nonlinear = "QF_NRA" in script and not is_linear
    solver = z3.SolverFor("QF_NRA", context) if is_nonlinear else z3.Solver(ctx=context)
    solver.set(timeout=max(1, int(seconds * 1000)), ctrl_c=False)
    solver.add(*goal)
    answer = solver.check()
    if answer != z3.sat:
        return {"verdict": str(answer), "reason": solver.reason_unknown()}
    model: dict[str, Any] = {}
    for name in names:
        value = solver.model().eval(z3.Real(name, context), model_completion=True)
        if z3.is_algebraic_value(value):
            coefficients = [each.as_string() for each in value.poly()]
            model[name] = {"coefficients": coefficients, "index": value.index() - 1}
        else:
            model[name] = value.as_string()
    return {"verdict": "sat", "model": model}


def ask_cvc5(script: str, names: list[str], seconds: float) -> dict[str, Any]:
    import cvc5

    terms = cvc5.TermManager()
    solver = cvc5.Solver(terms)
    solver.setOption("tlimit-per", str(max(1, int(seconds * 1000))))
    parser = cvc5.InputParser(solver)
    parser.setStringInput(cvc5.InputLanguage.SMT_LIB_2_6, script, "query")
    while not (command := parser.nextCommand()).isNull():
        if "error" in (output := command.invoke(solver, parser.getSymbolManager())):
            raise RuntimeError(output)
    answer = solver.checkSat()
    return {"verdict": "sat" if answer.isSat() else "unsat" if answer.isUnsat() else "unknown"}


def ask_sympy(script: str, names: list[str], seconds: float) -> dict[str, Any]:
    """Return the limit at infinity of the pickled expression in one positive variable."""
    import pickle

    import sympy

    expression, variable = pickle.loads(bytes.fromhex(script))
    value = sympy.limit(expression, variable, sympy.oo)
    return {"verdict": "sat", "model": {"limit": pickle.dumps(value).hex()}}


def serve(solver: str) -> None:
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    __import__(solver)
    ask = {"z3": ask_z3, "cvc5": ask_cvc5, "sympy": ask_sympy}[solver]
    with open(os.devnull, "w") as nowhere:
        for line in sys.stdin:
            request = json.loads(line)
            limit = request["seconds"] + GRACE_SECONDS
            faulthandler.dump_traceback_later(limit, exit=True, file=nowhere)
            try:
                answer = ask(**request)
            except Exception as error:
                answer = {"verdict": "unknown", "reason": f"{type(error).__name__}: {error}"}
            faulthandler.cancel_dump_traceback_later()
            sys.stdout.write(json.dumps(answer) + "\n")
            sys.stdout.flush()


if __name__ == "__main__":
    serve(sys.argv[1])
