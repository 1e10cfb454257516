"""The 300 count as an integer program, stated apart from the search that it checks."""

import collections
import time

import highspy


def most_factors(rules, fleet):
    """The greatest total, and the CPU seconds that the solver alone took to prove it."""
    counts = collections.Counter(counter for counter in fleet if counter.ships)
    if not counts:
        return 0, 0.0
    model = highspy.Highs()
    model.silent()
    model.setOptionValue("mip_rel_gap", 0.0)
    model.setOptionValue("threads", 1)
    forces = [{c: model.addIntegral(0, n) for c, n in counts.items()} for _ in range(rules.figures.victory.forces)]
    for force in forces:
        leads = {counter: model.addBinary() for counter in counts}
        model.addConstr(sum(leads.values()) <= 1)
        for counter in counts:
            model.addConstr(leads[counter] <= force[counter])
        room = sum(max(c.command + 1, c.places) * leads[c] for c in counts)
        model.addConstr(sum(c.places * force[c] for c in counts) <= room)
        model.addConstr(sum(c.squadrons * force[c] for c in counts) <= rules.figures.combat.squadrons)
    for counter, count in counts.items():
        model.addConstr(sum(force[counter] for force in forces) <= count)
    total, start = sum(c.factors * force[c] for force in forces for c in counts), time.process_time()
    model.maximize(total)
    assert model.getModelStatus() == highspy.HighsModelStatus.kOptimal
    return round(model.getObjectiveValue()), time.process_time() - start
