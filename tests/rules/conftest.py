import random
from itertools import product

import pytest

from augguide_rules.table import Result


@pytest.fixture(scope="session")
def made_up():
    """A table of invented scores: 50, plus `effect(row)`, plus noise. Even families have two classes."""

    def table(effect, families=12, noise=0.3, seed=0, techniques=("none", "oversample", "eda", "self-training")):
        dice, rows = random.Random(seed), []
        for family, size, repeat, technique, classifier, weighted in product(
            range(families), (100, 500), range(3), techniques, ("svm", "fused"), (False, True)
        ):
            row = Result(
                corpus=f"corpus{family}",
                family=f"family{family}",
                size=size,
                repeat=repeat,
                technique=technique,
                classifier=classifier,
                class_weights=weighted,
                language="es",
                rows=size,
                classes=2 + family % 2,
                mean_words=10,
                imbalance=2,
                formality="informal",
                test_rows=500,
                pool_rows=2000 * (technique == "self-training"),
                status="ok",
                cpu_seconds=1 + 9 * (classifier == "fused") + (technique != "none"),
                technique_version=1,
                classifier_version=1,
            )
            rows.append(row.model_copy(update={"macro_f1": 50 + effect(row) + dice.gauss(0, noise)}))
        return rows

    return table
