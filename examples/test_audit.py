"""An audit of your own classifier as a pytest test."""

from sklearn.datasets import load_wine
from sklearn.linear_model import LogisticRegression
from sklearn.neighbors import KNeighborsClassifier, NearestCentroid
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from proofs_checks import audit


def test_the_contracts_hold_on_my_data():
    pipeline = make_pipeline(StandardScaler(), LogisticRegression())
    audit(pipeline, data=load_wine(return_X_y=True), sizes=()).raise_for_status()


def test_it_comes_near_the_bayes_rule():
    audit(KNeighborsClassifier(25), sizes=[2000], max_excess=0.05).raise_for_status()


def test_the_rest_holds_with_a_known_fault_waived():
    waive = {"audit.predict_eq_bayes_decision": "predict does not scale the features"}
    audit(NearestCentroid(), sizes=(), waive=waive).raise_for_status()
