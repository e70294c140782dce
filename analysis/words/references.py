"""The works that the methods paragraph can cite."""

# By the words that cite each.
REFERENCES = {
    "Barr et al. 2013": (
        "Barr, D. J., Levy, R., Scheepers, C. & Tily, H. J. (2013). Random effects structure for confirmatory "
        "hypothesis testing: Keep it maximal. Journal of Memory and Language 68(3), 255–278."
    ),
    "Bates et al. 2015": (
        "Bates, D., Mächler, M., Bolker, B. & Walker, S. (2015). Fitting linear mixed-effects models using lme4. "
        "Journal of Statistical Software 67(1), 1–48."
    ),
    "Carter et al. 2017": (
        "Carter, A. V., Schnepel, K. T. & Steigerwald, D. G. (2017). Asymptotic behavior of a t-test robust to cluster "
        "heterogeneity. The Review of Economics and Statistics 99(4), 698–709."
    ),
    "Chung et al. 2013": (
        "Chung, Y., Rabe-Hesketh, S., Dorie, V., Gelman, A. & Liu, J. (2013). A nondegenerate penalized likelihood "
        "estimator for variance parameters in multilevel models. Psychometrika 78(4), 685–709."
    ),
    "Clark's (1973)": (
        "Clark, H. H. (1973). The language-as-fixed-effect fallacy: A critique of language statistics in psychological "
        "research. Journal of Verbal Learning and Verbal Behavior 12(4), 335–359."
    ),
    "Engelman & Hartigan 1969": (
        "Engelman, L. & Hartigan, J. A. (1969). Percentage points of a test for clusters. Journal of the American "
        "Statistical Association 64(328), 1647–1648."
    ),
    "Fisher 1935": "Fisher, R. A. (1935). The design of experiments. Edinburgh: Oliver and Boyd.",
    "Holm 1979": (
        "Holm, S. (1979). A simple sequentially rejective multiple test procedure. Scandinavian Journal of Statistics "
        "6(2), 65–70."
    ),
    "Kiefer & Wolfowitz 1956": (
        "Kiefer, J. & Wolfowitz, J. (1956). Consistency of the maximum likelihood estimator in the presence of "
        "infinitely many incidental parameters. Annals of Mathematical Statistics 27(4), 887–906."
    ),
    "Lakens 2017": (
        "Lakens, D. (2017). Equivalence tests: A practical primer for t tests, correlations, and meta-analyses. Social "
        "Psychological and Personality Science 8(4), 355–362."
    ),
    "Liddell & Kruschke 2018": (
        "Liddell, T. M. & Kruschke, J. K. (2018). Analyzing ordinal data with metric models: What could possibly go "
        "wrong? Journal of Experimental Social Psychology 79, 328–348."
    ),
    "Loftus 1978": "Loftus, G. R. (1978). On interpretation of interactions. Memory & Cognition 6(3), 312–319.",
    "MacKinnon et al. 2023": (
        "MacKinnon, J. G., Nielsen, M. Ø. & Webb, M. D. (2023). Fast and reliable jackknife and bootstrap methods for "
        "cluster-robust inference. Journal of Applied Econometrics 38(5), 671–694."
    ),
    "Mahowald et al. 2016": (
        "Mahowald, K., Graff, P., Hartman, J. & Gibson, E. (2016). SNAP judgments: A small N acceptability paradigm "
        "(SNAP) for linguistic acceptability judgments. Language 92(3), 619–635."
    ),
    "McLachlan 1987": (
        "McLachlan, G. J. (1987). On bootstrapping the likelihood ratio test statistic for the number of components in "
        "a normal mixture. Applied Statistics 36(3), 318–324."
    ),
    "McNemar 1947": (
        "McNemar, Q. (1947). Note on the sampling error of the difference between correlated proportions or "
        "percentages. Psychometrika 12(2), 153–157."
    ),
    "Myers 2009": (
        "Myers, J. (2009). The design and analysis of small-scale syntactic judgment experiments. Lingua 119(3), "
        "425–444."
    ),
    "Pitman 1937": (
        "Pitman, E. J. G. (1937). Significance tests which may be applied to samples from any populations. Supplement "
        "to the Journal of the Royal Statistical Society 4(1), 119–130."
    ),
    "Schall's (1991)": (
        "Schall, R. (1991). Estimation in generalized linear models with random effects. Biometrika 78(4), 719–727."
    ),
    "Searle et al. 1980": (
        "Searle, S. R., Speed, F. M. & Milliken, G. A. (1980). Population marginal means in the linear model: An "
        "alternative to least squares means. The American Statistician 34(4), 216–221."
    ),
    "Wagenmakers et al. 2012": (
        "Wagenmakers, E.-J., Krypotos, A.-M., Criss, A. H. & Iverson, G. (2012). On the interpretation of removable "
        "interactions: A survey of the field 33 years after Loftus. Memory & Cognition 40(2), 145–160."
    ),
    "Welch 1947": (
        "Welch, B. L. (1947). The generalization of “Student's” problem when several different population variances "
        "are involved. Biometrika 34(1–2), 28–35."
    ),
}
ALWAYS_CITED = ("Mahowald et al. 2016", "Myers 2009")  # The tables follow them.


def references_for(methods: str, has_usual_tables: bool = True) -> list[str]:
    also_cited = ALWAYS_CITED if has_usual_tables else ()
    return [entry for cited, entry in REFERENCES.items() if cited in methods or cited in also_cited]
