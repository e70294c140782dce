from django.apps import AppConfig


class AnalysisConfig(AppConfig):
    name = "analysis"

    def ready(self) -> None:
        from experiments.design.checks import CONTRAST_CHECKS
        from experiments.storage.readiness import EXPERIMENT_CHECKS
        from experiments.storage.renaming import names_changed
        from experiments.storage.saving import duplicated
        from surveys.records.erasure import answers_changed

        from .jobs.requesting import forget_results
        from .planning.design_check import out_of_reach
        from .saved.checking import misfit_recipes
        from .saved.renaming import follow_renaming
        from .saved.saving import copy_recipes

        answers_changed.connect(forget_results)
        names_changed.connect(forget_results)
        names_changed.connect(follow_renaming)
        duplicated.connect(copy_recipes)
        CONTRAST_CHECKS.append(out_of_reach)
        EXPERIMENT_CHECKS.append(misfit_recipes)
