"""scikit-learn estimators that come with a proved bound on their error.

Names load on first use, so that opening and checking a model file of rules needs no scikit-learn.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from samplecomp.learners.base import CompressionClassifier as CompressionClassifier
    from samplecomp.learners.base import CompressionLearner as CompressionLearner
    from samplecomp.learners.certified import Certified as Certified
    from samplecomp.learners.checking import Verdict as Verdict
    from samplecomp.learners.checking import check_model as check_model
    from samplecomp.learners.compressed import Compressed as Compressed
    from samplecomp.learners.decoder import Decoder as Decoder
    from samplecomp.learners.estimators.picking import PickToLearn as PickToLearn
    from samplecomp.learners.family import FamilyClassifier as FamilyClassifier
    from samplecomp.learners.fitted import FittedModel as FittedModel
    from samplecomp.learners.fitted import Reconstruction as Reconstruction
    from samplecomp.learners.fitted import Sample as Sample
    from samplecomp.learners.fitted import reconstruct as reconstruct
    from samplecomp.learners.geometry.ball import BallClassifier as BallClassifier
    from samplecomp.learners.geometry.box import BoxClassifier as BoxClassifier
    from samplecomp.learners.geometry.margin import MaxMarginClassifier as MaxMarginClassifier
    from samplecomp.learners.priors import Either as Either
    from samplecomp.learners.priors import Fields as Fields
    from samplecomp.learners.priors import Integers as Integers
    from samplecomp.learners.priors import OneOf as OneOf
    from samplecomp.learners.priors import Prior as Prior
    from samplecomp.learners.priors import Subsets as Subsets
    from samplecomp.learners.regions.estimators import EnclosingRegion as EnclosingRegion
    from samplecomp.learners.regions.estimators import IntervalRegressor as IntervalRegressor
    from samplecomp.learners.report import html_report as html_report
    from samplecomp.learners.report import to_sql as to_sql
    from samplecomp.learners.rules.estimators import DecisionListMachine as DecisionListMachine
    from samplecomp.learners.rules.estimators import GivenRules as GivenRules
    from samplecomp.learners.rules.estimators import SetCoveringMachine as SetCoveringMachine
    from samplecomp.learners.rules.estimators import WeightedRules as WeightedRules
    from samplecomp.learners.rules.estimators import certify_rules as certify_rules
    from samplecomp.learners.storage import load_model as load_model
    from samplecomp.learners.storage import save_model as save_model
    from samplecomp.learners.theorems import BinomialTail as BinomialTail
    from samplecomp.learners.theorems import Theorem as Theorem
    from samplecomp.learners.theorems import WaitAndJudge as WaitAndJudge
    from samplecomp.tables.table import Table as Table

_MODULES = {
    "learners.base": "CompressionClassifier CompressionLearner",
    "learners.certified": "Certified",
    "learners.checking": "Verdict check_model",
    "learners.compressed": "Compressed",
    "learners.decoder": "Decoder",
    "learners.estimators.picking": "PickToLearn",
    "learners.family": "FamilyClassifier",
    "learners.fitted": "FittedModel Reconstruction Sample reconstruct",
    "learners.geometry.ball": "BallClassifier",
    "learners.geometry.box": "BoxClassifier",
    "learners.geometry.margin": "MaxMarginClassifier",
    "learners.priors": "Either Fields Integers OneOf Prior Subsets",
    "learners.regions.estimators": "EnclosingRegion IntervalRegressor",
    "learners.report": "html_report to_sql",
    "learners.rules.estimators": "DecisionListMachine GivenRules SetCoveringMachine WeightedRules "
    "certify_rules",
    "learners.storage": "load_model save_model",
    "learners.theorems": "BinomialTail Theorem WaitAndJudge",
    "tables.table": "Table",
}
_HOMES = {name: module for module, names in _MODULES.items() for name in names.split()}
__all__ = sorted(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"samplecomp.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
