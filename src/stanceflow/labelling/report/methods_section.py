"""A paragraph for the methods section of a paper, with all that a reader needs to repeat it."""

from collections.abc import Iterator
from importlib.metadata import version

import numpy as np

from stanceflow.labelling.findings.findings import TARGETS_APART
from stanceflow.labelling.report.summary import Summary
from stanceflow.labelling.report.wording import listed

_UNEQUAL = ". Small groups had higher chances, which the estimates allow for"
# By a part of a backbone's name.
_CITATIONS = {"zeroshot-v2.0": "Laurer et al., 2023", "nli-2mil7": "Laurer et al., 2024"}
_REFERENCES = {
    "Angelopoulos et al., 2023a": "Angelopoulos, A. N., Bates, S., Fannjiang, C., Jordan, M. I., "
    "and Zrnic, T. (2023a). Prediction-powered inference. Science, 382(6671), 669–674.",
    "2023a, 2023b": "Angelopoulos, A. N., Duchi, J. C., and Zrnic, T. (2023b). PPI++: Efficient "
    "prediction-powered inference. arXiv:2311.01453.",
    "Agresti and Coull": "Agresti, A., and Coull, B. A. (1998). Approximate is better than “exact” "
    "for interval estimation of binomial proportions. The American Statistician, 52(2), 119–126.",
    "Zrnic and Candès": "Zrnic, T., and Candès, E. J. (2024). Cross-prediction-powered inference. "
    "Proceedings of the National Academy of Sciences, 121(15).",
    "Laurer et al., 2024": "Laurer, M., van Atteveldt, W., Casas, A., and Welbers, K. (2024). Less "
    "annotating, more classifying: Addressing the data scarcity issue of supervised machine "
    "learning with deep transfer learning and BERT-NLI. Political Analysis, 32(1), 84–100.",
    "Laurer et al., 2023": "Laurer, M., van Atteveldt, W., Casas, A., and Welbers, K. (2023). "
    "Building efficient universal classifiers with natural language inference. arXiv:2312.17543.",
    "Egami et al.": "Egami, N., Hinck, M., Stewart, B. M., and Wei, H. (2023). Using imperfect "
    "surrogates for downstream inference: Design-based supervised learning for social science "
    "applications of large language models. Advances in Neural Information Processing Systems, 36.",
}


def methods_section(summary: Summary) -> list[str]:
    """Return the paragraph, and then the references that it cites."""
    paragraph = " ".join([*_of_model(summary), *_of_checks(summary), *_of_findings(summary)])
    return [paragraph, *sorted(each for cited, each in _REFERENCES.items() if cited in paragraph)]


def _of_model(summary: Summary) -> Iterator[str]:
    about, validation, items = summary.about, summary.validation, summary.items
    targets = summary.findings.targets
    is_named = all(targets) and len(targets) <= TARGETS_APART
    towards = " towards " + listed([f"“{target}”" for target in targets]) if is_named else ""
    yield (
        f"We classified the stances of {items.source.nunique():,} {about['items']}{towards} as "
        f"{listed(validation.classes, 'or')}, with Stanceflow {version('stanceflow')}."
    )
    trained = f", trained on {about['trained_on']}" if about["trained_on"] else ""
    yield f"The model was {summary.model_name}{trained}."
    named = (f"{n} at revision {r[:12]}" if r else n for n, r in validation.models.items())
    if models := [name for name in named if name not in summary.model_name]:
        yield f"It uses {listed(list(map(_cited, models)))}."
    yield from summary.languages.measured()
    if summary.model_change != "unchanged":
        count = len(summary.checked.training_labels(validation.classes))
        yield (
            f"It was {summary.model_change} on {count:,} labelled {summary.unit}, "
            "with five-fold cross-fitting (Zrnic and Candès, 2024)."
        )


def _cited(model: str) -> str:
    return model + "".join(f" ({paper})" for part, paper in _CITATIONS.items() if part in model)


def _of_checks(summary: Summary) -> Iterator[str]:
    sample = summary.findings.sample
    if not sample.can_correct:
        return
    is_simple = not np.ptp(sample.inclusion)
    people = summary.checked.agreement
    who = "One person" if people.checkers == 1 else f"{people.checkers} people"
    if sample.is_complete:
        yield f"{who} labelled all of the texts."
    else:
        yield (
            f"{who} labelled a {'simple ' * is_simple}random sample of {summary.sample_size:,} "
            f"texts without seeing the model's answers{_UNEQUAL * (not is_simple)}."
        )
    if people.rows:
        kappa = "" if people.kappa is None else f" (Cohen's kappa {people.kappa:.2f})"
        twice = f"{people.rows:,} {summary.unit} labelled twice"
        yield f"Of {twice}, they agreed on {people.agreed:.0%}{kappa}."
    if len(summary.judged):
        yield f"The model agreed with people on {summary.accuracy:.0%} of the sample."


def _of_findings(summary: Summary) -> Iterator[str]:
    found = summary.findings
    if not found.sample.can_correct:
        yield "The shares are the model's mean probabilities, not corrected for its errors."
        return
    yield (
        "We used the sample to correct the shares by prediction-powered inference with tuned "
        "weights (Angelopoulos et al., 2023a, 2023b). Their 95% intervals are those of Agresti and "
        "Coull (1998) at the effective sample size, with a correction for the number of texts."
    )
    if count := summary.unanswered:
        yield f"They allow for any stance of the {count:,} drawn {summary.unit} that got no label."
    if any(line.low is not None for line in found.replies):
        yield "Drawn replies whose parents were labelled too corrected the table of replies."
    if found.coefficients or found.trends:
        errors = f"errors clustered by {found.clusters}" if found.clusters else "robust errors"
        yield f"Slopes were corrected with the same sample (Egami et al., 2023), and have {errors}."
