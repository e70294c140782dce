"""Whether speakers, or sets, differ so much that many would go against an effect that holds on average."""

from scipy import special

from .headline_model import HeadlineModel
from .results import ALPHA, Dissent, UnitName
from .scope import units_of
from .study import Term, size_weights

MANY = 0.1


def dissent_from(model: HeadlineModel, term: Term) -> list[Dissent]:
    study = model.study
    all_weights = size_weights(study.shape, term)
    if len(all_weights) > 1:
        return []
    weights = all_weights[0]
    size = abs(weights @ model.estimates.means)

    # A unit's own effect comes from its own group's conditions, of which the weights take an average.
    variances: dict[UnitName, float] = {
        unit: float(weights @ model.covariances[unit] @ weights) * len(study.group_sizes(unit))
        for unit in units_of(model.scope)
    }
    doubt_from = {unit: variance / study.count(unit) for unit, variance in variances.items()}
    doubt_from_noise = max(float(weights @ model.estimates.covariance @ weights) - sum(doubt_from.values()), 1e-9)

    found = []
    for unit, variance in variances.items():
        if set(term) & set(study.between[unit]):
            continue  # No one unit has an effect of its own.
        share = float(special.ndtr(-size / variance**0.5))
        # The prior keeps every variance above zero, so the units must also differ by more than noise would make them.
        df = study.count(unit) - 1
        p = special.chdtrc(df, df * (1 + doubt_from[unit] / doubt_from_noise))
        if share >= MANY and p < ALPHA:
            found.append(Dissent(unit, share))
    return found
