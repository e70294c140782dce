from django.apps import AppConfig


class AnalysisConfig(AppConfig):
    name = "analysis"

    def ready(self) -> None:
        from experiments.design.checks import CONTRAST_CHECKS
        from experiments.storage.renaming import names_changed
        from surveys.records.erasure import answers_changed

        from .jobs.requesting import forget_results
        from .planning.design_check import out_of_reach

        answers_changed.connect(forget_results)
        names_changed.connect(forget_results)
        CONTRAST_CHECKS.append(out_of_reach)
