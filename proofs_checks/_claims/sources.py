"""Where the built-in claims come from: two lectures, and the literature."""

from dataclasses import dataclass
from functools import partial


@dataclass(frozen=True)
class Passage:
    """A place in one of the lectures.

    Attributes
    ----------
    lecture : str
        The lecture's page is docs/lecture-<lecture>.md.
    place : str
        Equation numbers in brackets, or the time of a slide. The page sorts its rows by the first.
    slip : str
        For a false statement that the lecture makes, what it gets wrong.
    """

    lecture: str
    place: str
    slip: str = ""


nowak = partial(Passage, "plug-in")
ravindran = partial(Passage, "decision-theory")

# Each citation is in Markdown. One that was not compared with a bibliography ends in "(unchecked)".
AUDIBERT_TSYBAKOV = (
    "J.-Y. Audibert and A. B. Tsybakov (2007). Fast learning rates for plug-in classifiers. "
    "*Annals of Statistics* 35(2)."
)
BARTLETT = (
    "P. L. Bartlett, M. I. Jordan and J. D. McAuliffe (2006). Convexity, classification, and risk "
    "bounds. *Journal of the American Statistical Association* 101(473)."
)
BREIMAN = (
    "L. Breiman (1996). Bias, variance, and arcing classifiers. Technical Report 460, Statistics "
    "Department, University of California, Berkeley."
)
CHERNOFF = (
    "H. Chernoff (1952). A measure of asymptotic efficiency for tests of a hypothesis based on the "
    "sum of observations. *Annals of Mathematical Statistics* 23(4)."
)
CHOW = (
    "C. K. Chow (1970). On optimum recognition error and reject tradeoff. "
    "*IEEE Transactions on Information Theory* 16(1)."
)
COVER_HART = (
    "T. Cover and P. Hart (1967). Nearest neighbor pattern classification. "
    "*IEEE Transactions on Information Theory* 13(1)."
)
DEVROYE = (
    "L. Devroye, L. Györfi and G. Lugosi (1996). *A Probabilistic Theory of Pattern Recognition*. "
    "Springer."
)
ELKAN = "C. Elkan (2001). The foundations of cost-sensitive learning. *Proceedings of IJCAI*."
FANO = (
    "R. M. Fano (1961). *Transmission of Information: A Statistical Theory of Communications*. "
    "MIT Press."
)
FUKUNAGA = "K. Fukunaga (1990). *Introduction to Statistical Pattern Recognition*. Academic Press."
GYORFI = (
    "L. Györfi, M. Kohler, A. Krzyżak and H. Walk (2002). "
    "*A Distribution-Free Theory of Nonparametric Regression*. Springer."
)
HASTIE = (
    "T. Hastie, R. Tibshirani and J. Friedman (2009). *The Elements of Statistical Learning*. "
    "Springer."
)
HELLMAN_RAVIV = (
    "M. E. Hellman and J. Raviv (1970). Probability of error, equivocation, and the Chernoff "
    "bound. *IEEE Transactions on Information Theory* 16(4)."
)
HOEFFDING = (
    "W. Hoeffding (1963). Probability inequalities for sums of bounded random variables. "
    "*Journal of the American Statistical Association* 58(301)."
)
KAILATH = (
    "T. Kailath (1967). The divergence and Bhattacharyya distance measures in signal selection. "
    "*IEEE Transactions on Communication Technology* 15(1)."
)
STONE = "C. J. Stone (1977). Consistent nonparametric regression. *Annals of Statistics* 5(4)."
WAUDBY_SMITH = (
    "I. Waudby-Smith and A. Ramdas (2024). Estimating means of bounded random variables by "
    "betting. *Journal of the Royal Statistical Society, Series B* 86(1)."
)
ZHANG = (
    "T. Zhang (2004). Statistical behavior and consistency of classification methods based on "
    "convex risk minimization. *Annals of Statistics* 32(1)."
)
