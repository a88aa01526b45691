"""The learners of rules."""

from typing import Any

from samplecomp.learners.fitted import FittedModel, Sample
from samplecomp.learners.rules.decoders import MODEL_TYPES, RuleList, RuleSet
from samplecomp.learners.rules.greedy import Draft, Plan
from samplecomp.learners.rules.machine import RuleClassifier, RuleMachine
from samplecomp.learners.rules.parsing import parse_program
from samplecomp.learners.rules.program import RuleProgram, keep_program
from samplecomp.learners.rules.rowsets import Labels
from samplecomp.learners.rules.scanners.classes import Shortlist
from samplecomp.learners.rules.trees import tree_program
from samplecomp.learners.rules.weighted import MOST_CONDITIONS, WeightedProgram
from samplecomp.runtime.arguments import choice, whole

_FEW_CLASSES = 8  # with more, a step of the search looks at a shortlist of them


class SetCoveringMachine(RuleMachine, name="scm"):
    """A conjunction or a disjunction of a few rules, chosen greedily (Marchand and Shawe-Taylor, 2002).

    The model says ``classes_[1]`` where it holds. Each rule covers many of the rows of one class that
    earlier rules left, and few of the other class. X may be an array, a sparse matrix or a DataFrame, with
    text and missing cells.

    Parameters
    ----------
    rules : {"stumps", "boolean", "balls", "halfspaces", "boxes"}
        The rule family. Stumps are tests on one column, of whatever type. The certificate does not pay for
        this choice, so make it before you see the data.
    model_type : {"auto", "conjunction", "disjunction"}
        "auto" takes the type with the lesser bound or, if `p` and `max_rules` are both given, fewer errors.
    p : float or "auto"
        The penalty for covering a row of the wrong class, against 1 gained for a row of the right one.
        "auto" tries several and takes the one with the least bound.
    max_rules : int or None
        Add rules until there are this many or none is useful. None stops where the bound is least.
    class_weight : None, "balanced" or dict
        The weight of an error on each class. With weights, the bound that is made least is the weighted mean
        of `class_risk_bounds`.

    Attributes
    ----------
    rules_ : list
        The rules. Each prints in the columns' names.
    used_columns_ : list of int
        The places of the columns that the rules name.
    model_type_ : str
    p_ : float
        The penalty that found the rules.
    tied_rules_ : list of list
        For each rule, those on other columns or anchors that were as useful when it was chosen. A model
        file holds no value of another column, so after loading the lists are empty.

    References
    ----------
    M. Marchand and J. Shawe-Taylor, "The Set Covering Machine", JMLR 3, 2002.

    Examples
    --------
    >>> import pandas as pd
    >>> X = pd.DataFrame({"age": list(range(20, 70)) * 3, "plan": ["basic", "full", "none"] * 50})
    >>> y = ((X.age > 41) & (X.plan != "none")).map({True: "yes", False: "no"})
    >>> print(SetCoveringMachine().fit(X, y).describe())
    if age > 41
      and plan != 'none': yes
    else: no
    """

    decoder, multiclass = RuleSet, False

    def __init__(
        self,
        rules: str = "stumps",
        *,
        model_type: str = "auto",
        p: float | str = "auto",
        max_rules: int | None = None,
        class_weight: Any = None,
    ) -> None:
        self.rules, self.model_type, self.p = rules, model_type, p
        self.max_rules, self.class_weight = max_rules, class_weight

    def settings(self) -> dict[str, Any]:
        choice("model_type", self.model_type, ["auto", *MODEL_TYPES])
        return super().settings()

    def plans(self, sample: Sample, labels: Labels) -> list[Plan]:
        return [
            Plan((1 - default,), p, default, inverted=bool(default))
            for default in (1, 0)
            if self.model_type in ("auto", MODEL_TYPES[default])
            for p in self.penalties(labels, 1 - default)
        ]

    def frame(self, draft: Draft) -> dict[str, Any]:
        return {"model_type": MODEL_TYPES[draft.default]}


class DecisionListMachine(RuleMachine, name="dlm"):
    """An ordered list of rules, each with its own class, chosen greedily (Marchand and Sokolova, 2005).

    The first rule that holds on a row gives its class. There may be any number of classes.

    Parameters
    ----------
    rules, p, max_rules, class_weight
        As for `SetCoveringMachine`, but with `p="auto"` the list has the least bound of those with at most
        `max_rules` rules.

    Attributes
    ----------
    rules_, used_columns_, p_, tied_rules_
        As for `SetCoveringMachine`.
    outputs_ : ndarray
        The class that each rule gives.
    default_
        The class of a row on which no rule holds.

    References
    ----------
    M. Marchand and M. Sokolova, "Learning with decision lists of data-dependent features", JMLR 6, 2005.

    Examples
    --------
    >>> from sklearn.datasets import load_iris
    >>> iris = load_iris(as_frame=True)
    >>> print(DecisionListMachine().fit(iris.data, iris.target_names[iris.target]).describe())
    if petal length (cm) <= 1.9: setosa
    elif petal width (cm) <= 1.7: versicolor
    else: virginica
    """

    decoder = RuleList

    def __init__(
        self,
        rules: str = "stumps",
        *,
        p: float | str = "auto",
        max_rules: int | None = None,
        class_weight: Any = None,
    ) -> None:
        self.rules, self.p, self.max_rules, self.class_weight = rules, p, max_rules, class_weight

    def plans(self, sample: Sample, labels: Labels) -> list[Plan]:
        classes = tuple(range(len(sample.classes)))
        shortlist = Shortlist(sample.table, labels) if len(classes) > _FEW_CLASSES else None
        plans = [Plan(classes, p, shortlist=shortlist) for p in self.penalties(labels)]
        # Rules for the commonest class look most useful and often are not needed: try it as the default too.
        for default in classes if len(classes) == 2 else [labels.majority(labels.everything)]:
            others = tuple(label for label in classes if label != default)
            plans += [Plan(others, p, default, shortlist=shortlist) for p in self.penalties(labels)]
        return plans

    def frame(self, draft: Draft) -> dict[str, Any]:
        return {"outputs": [step.label for step in draft.steps], "default": draft.default}


class WeightedRules(RuleClassifier, name="weighted"):
    """A few conditions, some inside others, that each add points to a score: an alternating decision tree.

    It can be a tree, a sum of stumps or anything between, and for over 32 classes is a tree. Its size is
    chosen for accuracy, so its certificate on all rows is weak on small tables, and it is meant to be used
    through `Certified`, whose default it is.

    Parameters
    ----------
    max_conditions : int, optional
        The most conditions in the model. By default 32, or two for each class if that is more.
    class_weight : None or "balanced"
        With "balanced", the errors on each class weigh the same in all.

    Attributes
    ----------
    conditions_ : list
        The conditions, in the order in which they print.
    used_columns_ : list of int
        The places of the columns that they name.

    References
    ----------
    Y. Freund and L. Mason, "The alternating decision tree learning algorithm", ICML 1999.

    Examples
    --------
    >>> import numpy as np
    >>> X = np.random.default_rng(0).integers(100, size=(500, 2))
    >>> print(WeightedRules().fit(X, (X[:, 0] > 30) & (X[:, 1] > 50)).describe())
    start: +27
    if x1 <= 30: -54
    if x2 <= 50: -60
    answer True if the points are above 0, and else False
    """

    decoder = WeightedProgram

    def __init__(self, max_conditions: int | None = None, *, class_weight: str | None = None) -> None:
        self.max_conditions, self.class_weight = max_conditions, class_weight

    def settings(self) -> dict[str, Any]:
        if self.class_weight is not None:
            choice("class_weight", self.class_weight, ["balanced"], alternative="None")
        if self.max_conditions is not None:
            whole("max_conditions", self.max_conditions, limit=MOST_CONDITIONS, alternative="None")
        return super().settings()


class GivenRules(RuleClassifier, name="rules"):
    """The estimator that `certify_rules` returns. Its `fit` learns nothing, and certifies the given rules.

    Parameters
    ----------
    rules : str or fitted DecisionTreeClassifier
        As for `certify_rules`. A model file holds the certified rules alone.

    Attributes
    ----------
    conditions_, used_columns_
        As for `WeightedRules`.

    References
    ----------
    M. Marchand and M. Sokolova, "Learning with decision lists of data-dependent features", JMLR 6, 2005.

    Examples
    --------
    >>> GivenRules("always no").fit([[1], [2]], ["no", "yes"]).n_errors_
    1
    """

    decoder = RuleProgram

    def __init__(self, rules: Any = None) -> None:
        self.rules = rules

    def settings(self) -> dict[str, Any]:
        return {}

    def compress(self, sample: Sample) -> FittedModel:
        read = parse_program if isinstance(self.rules, str) else tree_program
        return keep_program(sample, read(self.rules, sample.table, sample.classes))


def certify_rules(rules: Any, X: Any, y: Any) -> GivenRules:
    """The certificate on all rows for rules that were found in any way: by hand, by tuning, or by a library.

    One prior covers all rules of the accepted forms on all columns of X, so it does not matter how many were
    tried. Each threshold moves to the nearest value of a row that changes no answer on the sample. The
    certificate is for the moved rules, which are the ones that the result prints and predicts with.

    Parameters
    ----------
    rules : str or fitted DecisionTreeClassifier
        Rules in a form that `describe` prints, but for balls and halfspaces, or a tree on the columns of X.
    X, y
        The sample. X must hold every column that was considered.

    Returns
    -------
    GivenRules
        A fitted model.

    References
    ----------
    M. Marchand and M. Sokolova, "Learning with decision lists of data-dependent features", JMLR 6, 2005.

    Examples
    --------
    >>> import pandas as pd
    >>> X = pd.DataFrame({"age": range(20, 70)})
    >>> model = certify_rules("if age > 41.5: old\\nelse: young", X, ["young"] * 22 + ["old"] * 28)
    >>> print(model.describe())
    if age > 41: old
    else: young
    """
    return GivenRules(rules).fit(X, y)
